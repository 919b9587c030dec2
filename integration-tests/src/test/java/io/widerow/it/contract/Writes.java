package io.widerow.it.contract;

import io.widerow.IndexedTable;
import io.widerow.Update;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** One way to send the suite's writes. A key has its columns in the primary key's order. */
interface Writes {
  CompletionStage<?> save(Map<String, Object> row);

  CompletionStage<?> delete(Map<String, Object> key);

  CompletionStage<?> update(Map<String, Object> key, Edits edits);

  /**
   * What an update does, by column.
   *
   * @param added a set, a list or a map, as the column is
   * @param removed elements, or a map's keys
   */
  record Edits(Map<String, Object> set, Map<String, Object> added, Map<String, List<?>> removed) {
    Edits() {
      this(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    }
  }

  /** Through the library's own API. */
  record Direct(IndexedTable<Map<String, Object>> table) implements Writes {
    @Override
    public CompletionStage<?> save(Map<String, Object> row) {
      return table.saveAsync(row);
    }

    @Override
    public CompletionStage<?> delete(Map<String, Object> key) {
      return table.deleteAsync(key.values().toArray());
    }

    @Override
    public CompletionStage<?> update(Map<String, Object> key, Edits edits) {
      Update update = table.update(key.values().toArray());
      edits.set.forEach(update::set);
      edits.removed.forEach((column, items) -> update.remove(column, items.toArray()));
      edits.added.forEach(
          (column, items) -> {
            if (items instanceof Map<?, ?> entries) {
              entries.forEach((label, value) -> update.put(column, label, value));
            } else {
              ((Collection<?>) items).forEach(item -> update.add(column, item));
            }
          });
      return update.executeAsync();
    }
  }
}
