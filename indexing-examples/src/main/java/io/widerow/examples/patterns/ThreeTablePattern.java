package io.widerow.examples.patterns;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.io.PrintStream;
import java.util.List;

/**
 * The three-table index: find people by a city that changes, with no lock and no read before the
 * write.
 *
 * <pre>
 *  person        person_by_city    person_index_entries
 *  id | city     city | id         id | city | written
 * ----+------   ------+----       ----+------+---------
 *   1 | Rome     Oslo |  1 stale    1 | Oslo |      10
 *                Rome |  1          1 | Rome |      20
 * </pre>
 *
 * <p>With two tables, a writer must read the old city to delete its index row, and two writers who
 * read the same old city leave a row that nobody will ever delete. The third table lists every
 * index row that a person may have, so stale rows can be found after the write, by any writer.
 *
 * <p>Timestamps make that safe. A write gives all three rows one timestamp, and a stale row is
 * deleted at the timestamp it was written with. That delete cannot remove a later write of the same
 * city, in whatever order the two arrive. Until it is deleted, queries skip a stale row because
 * they check each hit against the person. As in any Cassandra table, the highest timestamp wins, so
 * keep the clients' clocks synchronized.
 *
 * <p>Widerow adds clean-up in the background, concurrent and batched reads, ranges and cursors,
 * keys of several columns, covering and unique indexes, TTLs, a backfill of the rows that exist,
 * and repair of what crashed writers leave.
 */
public final class ThreeTablePattern {
  private static final List<String> TABLES =
      List.of(
          "person (id int PRIMARY KEY, city text)",
          "person_by_city (city text, id int, PRIMARY KEY (city, id))",
          "person_index_entries (id int, city text, written bigint, PRIMARY KEY (id, city))");

  private final CqlSession session;
  private final PreparedStatement insertPerson;
  private final PreparedStatement deletePerson;
  private final PreparedStatement selectPerson;
  private final PreparedStatement insertIndexRow;
  private final PreparedStatement deleteIndexRow;
  private final PreparedStatement selectIndexRows;
  private final PreparedStatement insertEntry;
  private final PreparedStatement deleteEntry;
  private final PreparedStatement selectEntries;

  /** Creates the tables in the session's keyspace, unless they exist. */
  public ThreeTablePattern(CqlSession session) {
    this.session = session;
    TABLES.forEach(table -> session.execute("CREATE TABLE IF NOT EXISTS " + table));
    insertPerson = prepare("INSERT INTO person (id, city) VALUES (?, ?)");
    deletePerson = prepare("DELETE FROM person WHERE id = ?");
    selectPerson = prepare("SELECT city, WRITETIME(city) AS written FROM person WHERE id = ?");
    insertIndexRow = prepare("INSERT INTO person_by_city (city, id) VALUES (?, ?)");
    deleteIndexRow = prepare("DELETE FROM person_by_city WHERE city = ? AND id = ?");
    selectIndexRows = prepare("SELECT id FROM person_by_city WHERE city = ?");
    insertEntry = prepare("INSERT INTO person_index_entries (id, city, written) VALUES (?, ?, ?)");
    deleteEntry = prepare("DELETE FROM person_index_entries WHERE id = ? AND city = ?");
    selectEntries = prepare("SELECT city, written FROM person_index_entries WHERE id = ?");
  }

  /** The next timestamp of the driver's clock, in microseconds. It never repeats in one session. */
  public long now() {
    return session.getContext().getTimestampGenerator().next();
  }

  /** Sets a person's city. After a failure, it is safe to call again with the same timestamp. */
  public void save(int id, String city, long timestamp) {
    if (city.isEmpty()) {
      throw new IllegalArgumentException("A city is a partition key, so it cannot be empty");
    }
    // In this order, a crash at any point leaves no index row that the entries do not list, and no
    // person that the index lacks.
    write(timestamp, insertEntry, id, city, timestamp);
    write(timestamp, insertIndexRow, city, id);
    write(timestamp, insertPerson, id, city);
    removeStaleRows(id, timestamp);
  }

  /** Deletes a person. */
  public void delete(int id, long timestamp) {
    write(timestamp, deletePerson, id);
    removeStaleRows(id, timestamp);
  }

  /** The ids of the people in a city, in order: one read of the index, and one for each hit. */
  public List<Integer> find(String city) {
    return session.execute(selectIndexRows.bind(city)).all().stream()
        .map(row -> row.getInt("id"))
        .filter(id -> livesIn(id, city))
        .toList();
  }

  private boolean livesIn(int id, String city) {
    Row person = session.execute(selectPerson.bind(id)).one();
    return person != null && city.equals(person.getString("city"));
  }

  /** Runs after the caller's write. If it never runs, the person's next write does its work. */
  private void removeStaleRows(int id, long ownTimestamp) {
    Row person = session.execute(selectPerson.bind(id)).one();
    for (Row entry : session.execute(selectEntries.bind(id))) {
      String city = requireNonNull(entry.getString("city"));
      long written = entry.getLong("written");
      // An entry that is not older than the person may belong to a write that is still under way.
      // A deleted person shows no timestamp, but the delete is at least as new as our own write.
      boolean stale =
          person == null
              ? written <= ownTimestamp
              : written < person.getLong("written") && !city.equals(person.getString("city"));
      if (stale) {
        // The entry goes last, because it is the only way to find the index row.
        write(written, deleteIndexRow, city, id);
        write(written, deleteEntry, id, city);
      }
    }
  }

  /** The same as adding USING TIMESTAMP to the statement. */
  private void write(long timestamp, PreparedStatement statement, Object... values) {
    session.execute(statement.bind(values).setQueryTimestamp(timestamp));
  }

  /** Quorum reads overlap quorum writes, so a read sees every write that was acknowledged. */
  private PreparedStatement prepare(String cql) {
    return session.prepare(
        SimpleStatement.newInstance(cql)
            .setConsistencyLevel(ConsistencyLevel.QUORUM)
            .setIdempotent(true));
  }

  /** What {@code demo cql-three-table} runs. */
  public static void demo(CqlSession session, PrintStream out) {
    ThreeTablePattern people = new ThreeTablePattern(session);
    people.save(1, "Oslo", people.now());
    people.show("Saved in Oslo", out);

    long delayed = people.now();
    people.save(1, "Rome", people.now());
    people.show("Moved to Rome: the entries led to the old index row", out);

    people.save(1, "Lima", delayed);
    people.show("An earlier move to Lima arrived late, lost, and removed its own rows", out);
  }

  private void show(String title, PrintStream out) {
    out.println(title);
    for (String table : List.of("person", "person_by_city", "person_index_entries")) {
      for (Row row : session.execute(prepare("SELECT * FROM " + table).bind())) {
        out.printf("  %-21s %s%n", table, row.getFormattedContents());
      }
    }
    out.printf("  Oslo: %s, Rome: %s, Lima: %s%n", find("Oslo"), find("Rome"), find("Lima"));
  }
}
