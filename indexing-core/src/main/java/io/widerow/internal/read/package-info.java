/**
 * The query path. {@code Planner} chooses the indexes and gives a {@link
 * io.widerow.internal.read.Plan}. A {@link io.widerow.internal.read.Scan} runs it a batch at a
 * time: {@code Merge} reads the index rows in order, and {@code Checker} decides which are results.
 */
package io.widerow.internal.read;
