package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** A small lookup: the whole index is one partition, so any range is one read. */
final class OneToOne {
  record State(String code, String name) {}

  private OneToOne() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE states (code text PRIMARY KEY, name text)");
    Index byName =
        Index.named("by_name").on("name").layout(Layout.wideRow()).coveringKeys().build();

    try (IndexedTable<State> states =
        Widerow.on(session).table(keyspace, "states", State.class).indexes(byName).open()) {
      states.saveAll(
          List.of(
              new State("TX", "Texas"),
              new State("NY", "New York"),
              new State("NV", "Nevada"),
              new State("NM", "New Mexico"),
              new State("AK", "Alaska")));

      out.println("Texas: " + codes(states.find(where("name").is("Texas"))));
      out.println("Before N: " + codes(states.find(where("name").lessThan("N"))));
      Find<State> newOnes = states.find(where("name").startsWith("New "));
      out.println("New ...: " + codes(newOnes));
      out.println("Cost: " + newOnes.explain());
    }
  }

  private static List<String> codes(Find<State> query) {
    return query.stream().map(State::code).toList();
  }
}
