package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** A static composite: within a department, by last name whatever its case, and then by id. */
final class Composite {
  record Employee(int id, String department, String lastName) {}

  private Composite() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE employees (id int PRIMARY KEY, department text, last_name text)");
    // The primary key ends every index key, so it need not be named.
    Index byName =
        Index.named("by_name")
            .partitionBy("department")
            .orderBy(text("last_name").ignoreCase())
            .build();

    try (IndexedTable<Employee> employees =
        Widerow.on(session).table(keyspace, "employees", Employee.class).indexes(byName).open()) {
      employees.saveAll(
          List.of(
              new Employee(4, "sales", "Smith"),
              new Employee(2, "sales", "Smith"),
              new Employee(3, "sales", "de Souza"),
              new Employee(1, "sales", "Silva"),
              new Employee(5, "support", "Smith")));

      var sales = where("department").is("sales");
      out.println("Sales: " + names(employees.find(sales)));
      out.println(
          "Named smith: " + names(employees.find(sales.and(where("last_name").is("smith")))));
      out.println(
          "From A to before Sm: "
              + names(employees.find(sales.and(where("last_name").between("A", "Sm")))));
    }
  }

  private static List<String> names(Find<Employee> query) {
    return query.stream().map(each -> each.lastName() + " #" + each.id()).toList();
  }
}
