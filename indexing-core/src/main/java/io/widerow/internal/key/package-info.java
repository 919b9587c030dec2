/**
 * Turns CQL values into byte strings that sort as the values do, and folds and splits text. {@code
 * docs/key-encoding.md} specifies the results, which are part of the storage format.
 */
package io.widerow.internal.key;
