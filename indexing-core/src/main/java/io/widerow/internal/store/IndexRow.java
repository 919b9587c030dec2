package io.widerow.internal.store;

import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A row of an index table. {@code confirmed} holds the covered values, if they can be trusted. */
public record IndexRow(Bytes key, long version, @Nullable ByteBuffer confirmed) {}
