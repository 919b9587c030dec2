/**
 * Keeps the partitions of an index small and free of tombstones while the application runs.
 *
 * <p>{@code WriteSampler} tells which partitions are due for a look, {@code Survey} reads them,
 * {@code MovePlanner} decides the new ranges, and {@code RangeMover} moves the rows. {@code
 * RangeBalancer} runs those steps. Only the mover bears on the answers of queries: the others
 * estimate, and a wrong estimate costs only time.
 */
package io.widerow.internal.ranges;
