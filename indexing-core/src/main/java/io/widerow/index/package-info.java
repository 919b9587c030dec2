/**
 * Index definitions, as immutable data that the catalog stores and every client learns.
 *
 * <p>Start at {@link io.widerow.index.Index#named}. A {@link io.widerow.index.KeyPart} says what is
 * indexed, and a {@link io.widerow.index.Layout} how the rows are spread over partitions.
 */
package io.widerow.index;
