package io.widerow.it.contract;

import static io.widerow.it.contract.Criterion.pick;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.it.support.TestKeyspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Makes random writes of every kind, and keeps in plain Java what the table should then hold. */
final class RandomWrites {
  private static final List<String> COLLECTIONS = List.of("tags", "marks", "scores");
  private static final List<String> COLUMNS =
      List.of(
          "name", "city", "age", "joined", "status", "bio", "address", "note", "tags", "marks",
          "scores");

  private final Writes writes;
  private final List<Subject> primaryKey;
  private final com.datastax.oss.driver.api.core.type.UserDefinedType address;
  private final Random random;
  private final Map<List<?>, Map<String, Object>> cells = new HashMap<>();
  private final Set<List<?>> saved = new HashSet<>();

  RandomWrites(TestKeyspace keyspace, Fixture fixture, Writes writes, Random random) {
    this.writes = writes;
    this.random = random;
    primaryKey = fixture.primaryKey();
    address =
        keyspace
            .session()
            .getMetadata()
            .getKeyspace(keyspace.name())
            .orElseThrow()
            .getUserDefinedType("address")
            .orElseThrow();
  }

  /** The entities that should exist, without their null and empty columns. */
  List<Map<String, Object>> expected() {
    List<Map<String, Object>> rows = new ArrayList<>();
    cells.forEach(
        (key, columns) -> {
          if (saved.contains(key) || !withoutEmpty(columns).isEmpty()) {
            rows.add(withoutEmpty(withKey(key, columns)));
          }
        });
    return rows;
  }

  static Map<String, Object> withoutEmpty(Map<String, Object> row) {
    return new HashMap<>(
        Maps.filterValues(
            row, value -> !Arrays.asList(null, Set.of(), List.of(), Map.of()).contains(value)));
  }

  CompletableFuture<?> next() {
    List<?> key =
        primaryKey.stream()
            .map(
                part ->
                    part.equals(Subject.ID)
                        ? random.nextInt(-2, primaryKey.size() == 1 ? 28 : 8)
                        : pick(part.samples(), random))
            .toList();
    Map<String, Object> columns = cells.computeIfAbsent(key, absent -> new HashMap<>());
    int kind = random.nextInt(10);
    if (kind == 0) {
      columns.clear();
      saved.remove(key);
      return writes.delete(withKey(key, Map.of())).toCompletableFuture();
    } else if (kind < 5) {
      COLUMNS.forEach(column -> columns.put(column, valueOf(column)));
      saved.add(key);
      return writes.save(withKey(key, columns)).toCompletableFuture();
    }
    Writes.Edits update = new Writes.Edits();
    for (String column : new TreeSet<>(some(COLUMNS, 1))) {
      if (COLLECTIONS.contains(column) && random.nextInt(4) > 0) {
        columns.put(column, edit(update, column, columns.get(column)));
      } else {
        columns.put(column, valueOf(column));
        update.set().put(column, columns.get(column));
      }
    }
    return writes.update(withKey(key, Map.of()), update).toCompletableFuture();
  }

  /** Adds, removes, or both. */
  private Object edit(Writes.Edits update, String column, Object before) {
    List<?> domain = column.equals("marks") ? Subject.SMALL : Subject.LABELS;
    int choice = random.nextInt(3);
    List<?> added = choice == 0 ? List.of() : some(domain, 1);
    List<?> removed = choice == 1 ? List.of() : some(domain, 1);
    if (!removed.isEmpty()) {
      update.removed().put(column, removed);
    }
    if (column.equals("scores")) {
      Map<Object, Object> scores = new HashMap<>(before == null ? Map.of() : (Map<?, ?>) before);
      Map<Object, Object> put = new LinkedHashMap<>();
      added.forEach(label -> put.put(label, pick(Subject.SMALL, random)));
      scores.putAll(put);
      update.added().put(column, put);
      removed.forEach(scores::remove);
      return scores;
    }
    List<Object> items = new ArrayList<>(before == null ? List.of() : (Collection<?>) before);
    items.addAll(added);
    update.added().put(column, column.equals("tags") ? new LinkedHashSet<>(added) : added);
    items.removeAll(removed);
    return column.equals("tags") ? Set.copyOf(items) : items;
  }

  private Object valueOf(String column) {
    return random.nextInt(7) == 0
        ? null
        : switch (column) {
          case "name", "note" -> pick(Subject.NAMES, random);
          case "city" -> pick(Subject.CITIES, random);
          case "age" -> pick(Subject.AGES, random);
          case "joined" -> pick(Subject.TIMES, random);
          case "status" -> pick(Subject.STATES, random);
          case "bio" -> String.join(", ", some(Subject.VOCABULARY, 0));
          case "address" ->
              address.newValue("High Street", Iterables.getFirst(some(Subject.SMALL, 0), null));
          case "tags" -> Set.copyOf(some(Subject.LABELS, 0));
          case "marks" -> some(Subject.SMALL, 0);
          default -> Maps.toMap(some(Subject.LABELS, 0), label -> pick(Subject.SMALL, random));
        };
  }

  private <T> List<T> some(List<T> choices, int least) {
    return Stream.generate(() -> pick(choices, random)).limit(random.nextInt(least, 4)).toList();
  }

  private Map<String, Object> withKey(List<?> key, Map<String, Object> columns) {
    Map<String, Object> row = new LinkedHashMap<>(columns);
    for (int i = 0; i < key.size(); i++) {
      row.put(primaryKey.get(i).part().path(), key.get(i));
    }
    return row;
  }
}
