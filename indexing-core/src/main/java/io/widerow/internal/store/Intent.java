package io.widerow.internal.store;

/** "A write at this timestamp may still land." */
public record Intent(long id, long timestamp) {}
