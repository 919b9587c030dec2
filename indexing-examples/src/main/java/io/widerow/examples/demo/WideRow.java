package io.widerow.examples.demo;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** A wide row used directly: the row is a department, and its sorted columns are the members. */
final class WideRow {
  private WideRow() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    WideRows<String, Void> departments =
        Widerow.on(session).wideRows(keyspace, "departments").openGroups(String.class);

    for (String name : List.of("fred", "ana", "steve", "bill", "bob")) {
      departments.add("sales", name);
    }
    departments.add("support", "dara");
    departments.remove("sales", "steve");

    out.println("Sales: " + members(departments.slice("sales")));
    out.println("From b to c: " + members(departments.slice("sales", "b", "c")));
    out.println("The last two: " + members(departments.slice("sales").reversed().limit(2)));
    out.println("Is dara in sales? " + departments.contains("sales", "dara"));
  }

  private static List<String> members(Find<WideRows.Entry<String, Void>> slice) {
    return slice.stream().map(WideRows.Entry::member).toList();
  }
}
