package io.widerow.spring;

import io.widerow.entity.EntityRow;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Reads pages of an index until it has passed an offset and collected a number of rows. Spring's
 * callers expect a full page, while the index gives a short one when its scan budget is spent.
 */
final class PageReader {
  /** The cursor after the last row, which a window needs as its position. */
  static final String END = "~end";

  /** Starts a cursor that leads back, since the index's own cursors do not show their direction. */
  private static final String BACK = "~";

  /** Bounds the rows in memory while an offset is skipped. */
  private static final int MAX_SKIPPED_AT_ONCE = 1000;

  private final Find<EntityRow> find;
  private final int size;
  private final List<EntityRow> rows = new ArrayList<>();
  private long toSkip;
  private boolean goesBack;
  private @Nullable String next;
  private @Nullable String previous;
  private boolean begun;
  private boolean ended;

  PageReader(Find<EntityRow> find, @Nullable String cursor, long offset, int size) {
    this.find = find;
    this.size = size;
    this.toSkip = offset;
    if (END.equals(cursor)) {
      ended = true;
    } else if (cursor != null && cursor.startsWith(BACK)) {
      goesBack = true;
      previous = cursor.substring(BACK.length());
    } else {
      next = cursor;
    }
  }

  boolean isDone() {
    return ended || rows.size() == size;
  }

  void readAll() {
    while (!isDone()) {
      add(find.page(nextSize(), goesBack ? previous : next));
    }
  }

  CompletionStage<Void> readMoreAsync() {
    return find.pageAsync(nextSize(), goesBack ? previous : next).thenAccept(this::add);
  }

  private int nextSize() {
    return toSkip > MAX_SKIPPED_AT_ONCE
        ? MAX_SKIPPED_AT_ONCE
        : (int) Math.min(toSkip + size - rows.size(), Page.MAX_SIZE);
  }

  private void add(Page<EntityRow> page) {
    if (goesBack) {
      addBefore(page);
    } else {
      addAfter(page);
    }
    begun = true;
  }

  private void addAfter(Page<EntityRow> page) {
    if (!begun && toSkip == 0) {
      previous = page.previousCursor();
    }
    int skipped = (int) Math.min(toSkip, page.items().size());
    toSkip -= skipped;
    rows.addAll(page.items().subList(skipped, page.items().size()));
    next = page.cursor();
    ended = next == null;
  }

  private void addBefore(Page<EntityRow> page) {
    if (!begun) {
      next = page.cursor();
    }
    rows.addAll(0, page.items());
    previous = page.previousCursor();
    if (previous == null && rows.isEmpty()) {
      // The earlier rows are gone. An empty window has no position, so give the first one.
      goesBack = false;
      next = null;
    } else {
      ended = previous == null;
    }
  }

  List<EntityRow> rows() {
    return rows;
  }

  /** Null if nothing follows the rows. */
  @Nullable String next() {
    return next;
  }

  /** Null if nothing precedes the rows, or they were reached by an offset. */
  @Nullable String previous() {
    return previous == null ? null : BACK + previous;
  }
}
