package io.widerow.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.query.Find;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.List;

/** Reads a query the way a web client would, by cursors. */
public final class Pages {
  private Pages() {}

  /** Every result, checking on the way that each page's size fits its reason to stop. */
  public static <T> List<T> all(Find<T> find, int size) {
    List<T> items = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = find.page(size, cursor);
      items.addAll(page.items());
      cursor = page.cursor();
      assertThat(page.items().size()).isBetween(page.stop() == Page.Stop.FULL ? size : 0, size);
      assertThat(page.hasMore()).isEqualTo(page.stop() != Page.Stop.END);
    } while (cursor != null);
    return items;
  }

  /** Every result, from the last page and then by the previous cursors. */
  public static <T> List<T> allGoingBack(Find<T> find, int size) {
    Page<T> page = find.page(size, null);
    assertThat(page.previousCursor()).isNull();
    while (page.hasMore()) {
      page = find.page(size, page.cursor());
    }
    List<T> items = new ArrayList<>(page.items());
    while (page.previousCursor() != null) {
      page = find.page(size, page.previousCursor());
      items.addAll(0, page.items());
      assertThat(page.items().size()).isBetween(page.stop() == Page.Stop.FULL ? size : 0, size);
      assertThat(page.previousCursor() == null).isEqualTo(page.stop() == Page.Stop.START);
    }
    return items;
  }
}
