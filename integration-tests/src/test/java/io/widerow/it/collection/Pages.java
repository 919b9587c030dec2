package io.widerow.it.collection;

import io.widerow.query.Find;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.List;

final class Pages {
  private Pages() {}

  static <T> List<T> all(Find<T> query, int size) {
    List<T> items = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = query.page(size, cursor);
      items.addAll(page.items());
      cursor = page.cursor();
    } while (cursor != null);
    return items;
  }
}
