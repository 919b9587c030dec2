package io.widerow.internal.write.shared;

import io.widerow.internal.entity.WriteResult;
import java.util.concurrent.CompletableFuture;

/** The entity write as a caller supplies it: one statement or batch that writes the entities. */
public interface EntityStatement {
  /**
   * Sends it. It is called at most once, and writes at the write's timestamp unless it is
   * conditional. It must make the write's changes to indexed columns and no others, and fail with a
   * {@link RequestFailedException}.
   */
  CompletableFuture<WriteResult> send(Write write);

  /** Whether the write's changes are all that it does, so that another client could send them. */
  default boolean isReplayable() {
    return true;
  }
}
