package io.widerow.it.contract;

import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.data.UdtValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Sends the writes through a DAO. An update is two statements, with its other values unset. */
record DaoWrites(CqlSession session, People people) implements Writes {
  @Override
  public CompletionStage<?> save(Map<String, Object> row) {
    return people.save(person(row));
  }

  @Override
  public CompletionStage<?> delete(Map<String, Object> key) {
    return people.delete(person(key));
  }

  @Override
  public CompletionStage<?> update(Map<String, Object> key, Edits edits) {
    Map<String, Object> row = new HashMap<>(edits.set());
    row.putAll(key);
    BoundStatement update = people.update(person(row));
    for (String column : edits.set().keySet()) {
      update = row.get(column) == null ? update.setToNull(column) : update;
    }
    return session
        .executeAsync(update)
        .thenCombine(
            people.edit(
                as(key.get("org")),
                (Integer) key.get("id"),
                as(CqlWrites.added(edits, "tags")),
                as(CqlWrites.removed(edits, "tags")),
                // Cassandra fails with a ServerError if what is appended to a list is unset.
                as(requireNonNullElse(CqlWrites.added(edits, "marks"), List.of())),
                as(CqlWrites.removed(edits, "marks")),
                as(CqlWrites.added(edits, "scores")),
                as(CqlWrites.removed(edits, "scores"))),
            (first, second) -> first);
  }

  private static Person person(Map<String, Object> row) {
    return new Person(
        as(row.get("org")),
        (Integer) row.get("id"),
        as(row.get("name")),
        as(row.get("city")),
        as(row.get("age")),
        as(row.get("joined")),
        as(row.get("status")),
        as(row.get("bio")),
        row.get("address") instanceof UdtValue udt
            ? new Address(udt.getString("street"), udt.get("zip", Integer.class))
            : null,
        as(row.get("tags")),
        as(row.get("marks")),
        as(row.get("scores")),
        as(row.get("note")));
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // Each value has its column's type.
  private static <T> T as(Object value) {
    return (T) value;
  }
}
