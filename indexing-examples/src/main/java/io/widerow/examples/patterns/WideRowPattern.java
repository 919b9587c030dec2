package io.widerow.examples.patterns;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.io.PrintStream;
import java.util.List;

/**
 * The wide row: one partition holds a sorted set, here the members of a department.
 *
 * <pre>
 *  department | member
 * ------------+--------
 *       sales |    ana
 *       sales |   bill
 *       sales |    bob
 *     support |   dara
 * </pre>
 *
 * <p>Cassandra keeps a partition's rows together and sorted by their clustering column. So the
 * table is its own index: each method below is one request to one set of replicas. Keep a partition
 * under about 100,000 rows, and do not use it as a queue, whose head fills with tombstones.
 *
 * <p>Widerow's {@code WideRows} adds shards and buckets for a row that outgrows a partition, opaque
 * cursors for paging, and reads that get past a run of tombstones.
 */
public final class WideRowPattern {
  private final CqlSession session;
  private final PreparedStatement insert;
  private final PreparedStatement delete;
  private final PreparedStatement selectOne;
  private final PreparedStatement selectAfter;
  private final PreparedStatement selectRange;
  private final PreparedStatement selectLast;

  /** Creates the table in the session's keyspace, unless it exists. */
  public WideRowPattern(CqlSession session) {
    this.session = session;
    session.execute(
        """
        CREATE TABLE IF NOT EXISTS members (
          department text,
          member text,
          PRIMARY KEY (department, member))""");
    String select = "SELECT member FROM members WHERE department = ?";
    insert = prepare("INSERT INTO members (department, member) VALUES (?, ?)");
    delete = prepare("DELETE FROM members WHERE department = ? AND member = ?");
    selectOne = prepare(select + " AND member = ?");
    selectAfter = prepare(select + " AND member > ? LIMIT ?");
    selectRange = prepare(select + " AND member >= ? AND member < ?");
    selectLast = prepare(select + " ORDER BY member DESC LIMIT ?");
  }

  /** Adds a member. Adding it again changes nothing, so there is no need to read first. */
  public void add(String department, String member) {
    session.execute(insert.bind(department, member));
  }

  /** Removes a member, if it is there. */
  public void remove(String department, String member) {
    session.execute(delete.bind(department, member));
  }

  /** Whether the department has this member. */
  public boolean contains(String department, String member) {
    return session.execute(selectOne.bind(department, member)).one() != null;
  }

  /**
   * The members that follow {@code after}, which is "" for the first page and then the last member
   * of the page before. Unlike an offset, it keeps its place while members come and go.
   */
  public List<String> page(String department, String after, int size) {
    return members(session.execute(selectAfter.bind(department, after, size)));
  }

  /** The members from {@code from} up to, but without, {@code to}. */
  public List<String> range(String department, String from, String to) {
    return members(session.execute(selectRange.bind(department, from, to)));
  }

  /** The last members, read backwards from the end of the partition. */
  public List<String> last(String department, int count) {
    return members(session.execute(selectLast.bind(department, count)));
  }

  private static List<String> members(ResultSet rows) {
    return rows.map(row -> row.getString("member")).all();
  }

  /** Quorum reads overlap quorum writes, so a read sees every write that was acknowledged. */
  private PreparedStatement prepare(String cql) {
    return session.prepare(
        SimpleStatement.newInstance(cql)
            .setConsistencyLevel(ConsistencyLevel.QUORUM)
            .setIdempotent(true));
  }

  /** What {@code demo cql-wide-row} runs. */
  public static void demo(CqlSession session, PrintStream out) {
    WideRowPattern departments = new WideRowPattern(session);
    for (String name : List.of("fred", "ana", "steve", "bill", "bob")) {
      departments.add("sales", name);
    }
    departments.add("support", "dara");
    departments.remove("sales", "steve");

    List<String> first = departments.page("sales", "", 3);
    out.println("The first page of sales: " + first);
    out.println("The next: " + departments.page("sales", first.get(first.size() - 1), 3));
    out.println("From b to c: " + departments.range("sales", "b", "c"));
    out.println("The last two: " + departments.last("sales", 2));
    out.println("Is dara in sales? " + departments.contains("sales", "dara"));
  }
}
