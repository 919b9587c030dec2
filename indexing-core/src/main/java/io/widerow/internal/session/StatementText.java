package io.widerow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.widerow.internal.session.parser.ParsedBatch;
import io.widerow.internal.session.parser.ParsedWrite;
import io.widerow.internal.session.parser.Target;
import io.widerow.internal.session.parser.WriteParser;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The text of a simple or prepared statement and its writes, parsed only as far as is asked. */
final class StatementText {
  /** {@code table} is null outside the keyspaces whose indexes are kept. */
  record Write(
      Target target,
      @Nullable String keyspace,
      @Nullable WatchedTable table,
      Supplier<ParsedWrite> parsed) {}

  static final StatementText NO_WRITES = new StatementText("", List.of());

  private final String text;
  private final List<Write> writes;
  private final List<WatchedTable> tables = new ArrayList<>(1);
  private final Supplier<List<String>> markers;

  StatementText(String text, List<Write> writes) {
    this.text = text;
    this.writes = writes;
    markers = Suppliers.memoize(() -> WriteParser.markers(text));
    for (Write write : writes) {
      if (write.table != null && !tables.contains(write.table)) {
        tables.add(write.table);
      }
    }
  }

  String text() {
    return text;
  }

  List<Write> writes() {
    return writes;
  }

  /** The tables that it writes and that have indexes, or may get some. */
  List<WatchedTable> tables() {
    return tables;
  }

  boolean onlyDeletes() {
    return writes.stream().allMatch(write -> write.target.deletes());
  }

  /** Null unless the text is a batch. */
  @Nullable ParsedBatch batch() {
    return writes.isEmpty() || !writes.get(0).target.isInBatch()
        ? null
        : ParsedBatch.parse(text, Lists.transform(writes, Write::target));
  }

  /** The serialised value of each marker in {@code statement}, which has this text. */
  CompletableFuture<List<@Nullable ByteBuffer>> valuesIn(
      Statement<?> statement, CqlSession session) {
    if (statement instanceof BoundStatement bound) {
      return completedFuture(counted(bound.getValues()));
    }
    SimpleStatement simple = (SimpleStatement) statement;
    DriverContext context = session.getContext();
    if (simple.getNamedValues().isEmpty()) {
      return completedFuture(
          counted(
              Conversions.encode(
                  simple.getPositionalValues(),
                  context.getCodecRegistry(),
                  context.getProtocolVersion())));
    }
    Map<String, ByteBuffer> named =
        Conversions.encode(
            simple.getNamedValues(), context.getCodecRegistry(), context.getProtocolVersion());
    if (!markers.get().contains("")) {
      return completedFuture(inOrder(markers.get(), named));
    }
    // Cassandra gives each "?" a name of its own making.
    return session
        .prepareAsync(SimpleStatement.newInstance(text).setKeyspace(simple.getKeyspace()))
        .thenApply(
            prepared ->
                inOrder(
                    Streams.stream(prepared.getVariableDefinitions())
                        .map(variable -> variable.getName().asInternal())
                        .toList(),
                    named))
        .toCompletableFuture();
  }

  private List<@Nullable ByteBuffer> inOrder(List<String> names, Map<String, ByteBuffer> named) {
    return counted(names.stream().filter(named::containsKey).map(named::get).toList());
  }

  private List<@Nullable ByteBuffer> counted(List<@Nullable ByteBuffer> values) {
    if (values.size() != markers.get().size()) {
      throw Refusals.invalid(
          "Invalid amount of bind variables: expected "
              + markers.get().size()
              + ", but got "
              + values.size());
    }
    return values;
  }
}
