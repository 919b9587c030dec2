package io.widerow.examples.patterns;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.io.PrintStream;
import java.util.List;

/**
 * Composite columns: a wide row sorted by several typed values in turn. What Thrift called a
 * composite column name is, in CQL, a list of clustering columns.
 *
 * <pre>
 *  department | last_name | hired | id
 * ------------+-----------+-------+----
 *       sales |     Silva |  2021 |  1
 *       sales |     Smith |  2019 |  4
 *       sales |     Smith |  2023 |  2
 *     support |     Smith |  2020 |  5
 * </pre>
 *
 * <p>Equality on the first columns and a range on the next is one contiguous slice. The id comes
 * last so that two employees with equal values keep a row each. A query cannot skip a column: a
 * search by year alone needs another table.
 *
 * <p>The values are the row's key, so changing one means knowing the old one: see {@link #replace}.
 * Widerow's composite indexes need no old values and stay exact when writers race. They also add
 * keys that ignore case or accents, paging over parts of mixed direction, and a backfill of the
 * rows that exist.
 */
public final class CompositeColumnsPattern {
  /** One row. */
  public record Employee(String department, String lastName, int hired, int id) {
    @Override
    public String toString() {
      return lastName + " " + hired + " #" + id;
    }
  }

  private final CqlSession session;
  private final PreparedStatement insert;
  private final PreparedStatement delete;
  private final PreparedStatement selectFirst;
  private final PreparedStatement selectAfter;
  private final PreparedStatement selectNames;
  private final PreparedStatement selectHiredSince;

  /** Creates the table in the session's keyspace, unless it exists. */
  public CompositeColumnsPattern(CqlSession session) {
    this.session = session;
    session.execute(
        """
        CREATE TABLE IF NOT EXISTS employees_by_name (
          department text,
          last_name text,
          hired int,
          id int,
          PRIMARY KEY (department, last_name, hired, id))""");
    String select =
        "SELECT department, last_name, hired, id FROM employees_by_name WHERE department = ?";
    insert =
        prepare(
            "INSERT INTO employees_by_name (department, last_name, hired, id) VALUES (?, ?, ?, ?)");
    delete =
        prepare(
            "DELETE FROM employees_by_name WHERE department = ? AND last_name = ? AND hired = ? AND id = ?");
    selectFirst = prepare(select + " LIMIT ?");
    selectAfter = prepare(select + " AND (last_name, hired, id) > (?, ?, ?) LIMIT ?");
    selectNames = prepare(select + " AND last_name >= ? AND last_name < ?");
    selectHiredSince = prepare(select + " AND last_name = ? AND hired >= ?");
  }

  /** Adds an employee. */
  public void add(Employee employee) {
    session.execute(bind(insert, employee));
  }

  /**
   * Moves an employee's row, in a logged batch so that both halves are applied in the end. If two
   * writers replace the same old row, both new rows stay; the three-table pattern solves that.
   */
  public void replace(Employee old, Employee changed) {
    // A batch has one timestamp, at which deleting a row would win over inserting the same row.
    if (!old.equals(changed)) {
      session.execute(
          BatchStatement.newInstance(BatchType.LOGGED, bind(delete, old), bind(insert, changed))
              .setConsistencyLevel(ConsistencyLevel.QUORUM));
    }
  }

  /** A range on the first column: last names from {@code from} up to, but without, {@code to}. */
  public List<Employee> named(String department, String from, String to) {
    return read(selectNames.bind(department, from, to));
  }

  /** Equality on the first column and a range on the second. */
  public List<Employee> hiredSince(String department, String lastName, int year) {
    return read(selectHiredSince.bind(department, lastName, year));
  }

  /** The start of a department. */
  public List<Employee> firstPage(String department, int size) {
    return read(selectFirst.bind(department, size));
  }

  /** The next page. Comparing the whole tuple lets a page end between two equal names. */
  public List<Employee> pageAfter(Employee last, int size) {
    return read(
        selectAfter.bind(last.department(), last.lastName(), last.hired(), last.id(), size));
  }

  private static BoundStatement bind(PreparedStatement statement, Employee employee) {
    return statement.bind(
        employee.department(), employee.lastName(), employee.hired(), employee.id());
  }

  private List<Employee> read(BoundStatement query) {
    return session
        .execute(query)
        .map(
            row ->
                new Employee(
                    requireNonNull(row.getString("department")),
                    requireNonNull(row.getString("last_name")),
                    row.getInt("hired"),
                    row.getInt("id")))
        .all();
  }

  /** Quorum reads overlap quorum writes, so a read sees every write that was acknowledged. */
  private PreparedStatement prepare(String cql) {
    return session.prepare(
        SimpleStatement.newInstance(cql)
            .setConsistencyLevel(ConsistencyLevel.QUORUM)
            .setIdempotent(true));
  }

  /** What {@code demo cql-composite} runs. */
  public static void demo(CqlSession session, PrintStream out) {
    CompositeColumnsPattern employees = new CompositeColumnsPattern(session);
    Employee jones = new Employee("sales", "Jones", 2022, 3);
    employees.add(new Employee("sales", "Silva", 2021, 1));
    employees.add(new Employee("sales", "Smith", 2023, 2));
    employees.add(jones);
    employees.add(new Employee("sales", "Smith", 2019, 4));
    employees.add(new Employee("support", "Smith", 2020, 5));

    List<Employee> first = employees.firstPage("sales", 3);
    out.println("The first page of sales: " + first);
    out.println("The next: " + employees.pageAfter(first.get(first.size() - 1), 3));
    out.println("From A to before Sm: " + employees.named("sales", "A", "Sm"));

    employees.replace(jones, new Employee("sales", "Smith", 2022, 3));
    out.println(
        "Smiths hired since 2020, once Jones is one: "
            + employees.hiredSince("sales", "Smith", 2020));
  }
}
