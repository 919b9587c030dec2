package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.widerow.internal.key.Bytes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of an index's ledger lanes an operation deals with. An index of a document has a lane for
 * each top-level property, so that setting one leaves the others alone; any other has just lane 0.
 */
public record Lanes(@Nullable Set<Long> only) {
  public static final Lanes ALL = new Lanes(null);

  /** By the first segment, because {"a.b": 1} and {"a": {"b": 1}} give the same key. */
  static long of(String propertyPath) {
    int dot = propertyPath.indexOf('.');
    return Bytes.wrap((dot < 0 ? propertyPath : propertyPath.substring(0, dot)).getBytes(UTF_8))
        .fingerprint();
  }

  public boolean contains(long lane) {
    return only == null || only.contains(lane);
  }
}
