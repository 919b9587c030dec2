package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.widerow.compare.internal.Arena;
import io.widerow.compare.internal.Entrant;
import io.widerow.compare.internal.MeteredSession;
import io.widerow.compare.internal.Scratch;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** The tables of one dataset, in a keyspace that remembers which of them are fully loaded. */
final class Tables implements AutoCloseable {
  private final Scratch scratch;
  private final Dataset data;
  private final Map<Side, Entrant<Member>> entrants = new EnumMap<>(Side.class);

  Tables(Scratch scratch, Dataset data) {
    this.scratch = scratch;
    this.data = data;
  }

  /** Loads the sides that an earlier run has not. */
  void load(Collection<Side> sides) {
    scratch.define(Member.DEFINITION);
    scratch.createTable("loaded", "(side text PRIMARY KEY)");
    MeteredSession cql = new MeteredSession(scratch);
    String loaded = scratch.qualified("loaded");
    for (Side side : EnumSet.copyOf(sides)) {
      Entrant<Member> entrant = arena(side).enter(side.contender, side.table(), List.of());
      entrants.put(side, entrant);
      if (cql.execute(
                  cql.statement("SELECT side FROM " + loaded + " WHERE side = ?")
                      .bind(side.table()))
              .one()
          == null) {
        List<Member> rows = data.everyRow();
        System.err.printf(
            "Loading %,d rows into %s.%s... ", rows.size(), scratch.keyspace(), side.table());
        Stopwatch watch = Stopwatch.createStarted();
        entrant.load(rows);
        System.err.println(watch);
        cql.execute(
            cql.statement("INSERT INTO " + loaded + " (side) VALUES (?)").bind(side.table()));
      }
    }
  }

  Dataset data() {
    return data;
  }

  String keyspace() {
    return scratch.keyspace();
  }

  Entrant<Member> entrant(Side side) {
    return requireNonNull(entrants.get(side));
  }

  Arena<Member> arena(Side side) {
    return new Arena<>(scratch, Member.MODEL, side.indexes);
  }

  @Override
  public void close() {
    try (scratch) {
      entrants.values().forEach(Entrant::close);
    }
  }
}
