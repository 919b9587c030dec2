package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.widerow.compare.Comparison;
import io.widerow.compare.Pace;
import io.widerow.compare.Report;
import io.widerow.index.Index;
import io.widerow.query.Query;
import java.io.PrintStream;

/** This library or a native index? Ask your own table; a real run wants more rows and more time. */
final class NativeComparison {
  private NativeComparison() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE players (id int PRIMARY KEY, club text, rating int)");
    PreparedStatement insert =
        session.prepare("INSERT INTO players (id, club, rating) VALUES (?, ?, ?)");
    for (int id = 0; id < 1000; id++) {
      session.execute(insert.bind(id, "club " + id % 5, id * 37 % 1000));
    }

    Index byClub =
        Index.named("by_club").partitionBy("club").orderBy(desc("rating")).coveringAll().build();
    Report report =
        Comparison.of(session, keyspace, "players")
            .indexes(byClub)
            .query(
                "best of a club", Query.of(where("club").is("club 3")).orderBy(desc("rating")), 10)
            .pace(
                new Pace(
                    /* concurrency= */ 8,
                    /* warmUpMillis= */ 60,
                    /* rounds= */ 3,
                    /* roundMillis= */ 50))
            .run();

    out.print(report.toText()); // Or toJson(), or toHtml().
  }
}
