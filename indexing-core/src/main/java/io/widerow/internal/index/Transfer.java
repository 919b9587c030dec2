package io.widerow.internal.index;

import io.widerow.internal.key.KeyRange;

/**
 * One part of a move: keys that leave the range {@code from} for the new range {@code to}. Several
 * transfers to one range merge their sources, and a source keeps the keys that no transfer takes.
 */
public record Transfer(LogicalPartition partition, KeyRange keys, long from, long to) {}
