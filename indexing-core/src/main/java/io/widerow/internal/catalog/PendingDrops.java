package io.widerow.internal.catalog;

import com.google.common.base.Splitter;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StateTable;
import java.util.List;

/** Indexes that have left the catalog while their rows are still to be removed. Methods block. */
public final class PendingDrops {
  private static final String TOPIC = "drop";

  /** An index's id and name, and the table that holds its rows. */
  public record Note(long id, String name, String table) {}

  private final StateTable state;

  PendingDrops(StateTable state) {
    this.state = state;
  }

  public void note(IndexEntry entry) {
    Futures.await(
        () -> state.put(TOPIC, Long.toString(entry.id()), entry.name() + " " + entry.table(), 0));
  }

  public List<Note> read() {
    return Futures.await(() -> state.read(TOPIC)).entrySet().stream()
        .map(
            item -> {
              List<String> fields = Splitter.on(' ').limit(2).splitToList(item.getValue());
              return new Note(Long.parseLong(item.getKey()), fields.get(0), fields.get(1));
            })
        .toList();
  }

  public void forget(Note note) {
    Futures.await(() -> state.remove(TOPIC, Long.toString(note.id)));
  }
}
