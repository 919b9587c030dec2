/**
 * The write path: {@link io.widerow.internal.write.Writer} admits a write and takes it through the
 * steps that all protocols share. The protocols are in the packages below, and {@code
 * docs/promises.md} describes them.
 */
package io.widerow.internal.write;
