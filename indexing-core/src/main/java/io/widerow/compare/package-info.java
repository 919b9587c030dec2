/**
 * Runs the same queries and writes on Widerow and on Cassandra's own indexes. Start at {@link
 * io.widerow.compare.Comparison}, which samples a table and gives a {@link
 * io.widerow.compare.Report}.
 *
 * <p>For a benchmark with data and operations of your own, use its parts. A {@link
 * io.widerow.compare.StrategyFactory} gives each contender a table in a {@link
 * io.widerow.compare.ScratchKeyspace}, and {@link io.widerow.compare.Rounds} times a {@link
 * io.widerow.compare.Workload} on each.
 */
package io.widerow.compare;
