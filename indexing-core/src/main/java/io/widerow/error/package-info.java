/**
 * Failures. All are unchecked and extend {@link io.widerow.error.WiderowException}. After a write,
 * only {@link io.widerow.error.WriteFailedException} or an interrupt leaves it unknown whether the
 * entity changed.
 */
package io.widerow.error;
