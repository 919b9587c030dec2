package io.widerow.internal.entity;

import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code IF} of a conditional write.
 *
 * @param exists whether the entity must exist, or must not
 * @param values the values that columns must have; if there are any, they alone are tested
 */
public record Precondition(boolean exists, Map<Column, @Nullable ByteBuffer> values) {
  /** Only for a save. */
  public static final Precondition ABSENT = new Precondition(false, Map.of());

  public static final Precondition EXISTS = new Precondition(true, Map.of());

  public static Precondition values(Map<Column, @Nullable ByteBuffer> values) {
    return new Precondition(true, values);
  }
}
