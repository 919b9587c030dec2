package io.widerow.it.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.widerow.it.support.Eventually;
import java.util.UUID;
import java.util.regex.Pattern;

/** Counts the tombstones that a read meets. */
final class Tombstones {
  private static final Pattern TOMBSTONES = Pattern.compile("and (\\d+) tombstone cells");

  private Tombstones() {}

  /** Sends the read with tracing, whose events the server stores a moment later. */
  static int metBy(CqlSession session, Statement<?> read) {
    UUID trace = session.execute(read.setTracing(true)).getExecutionInfo().getTracingId();
    return Eventually.get(
        "the trace",
        () ->
            session
                .execute("SELECT activity FROM system_traces.events WHERE session_id = ?", trace)
                .all()
                .stream()
                .flatMap(event -> TOMBSTONES.matcher(event.getString(0)).results())
                .map(match -> Integer.parseInt(match.group(1)))
                .reduce(Integer::sum));
  }
}
