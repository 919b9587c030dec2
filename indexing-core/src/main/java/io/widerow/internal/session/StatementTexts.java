package io.widerow.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.internal.core.cql.DefaultPreparedStatement;
import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.widerow.internal.session.parser.Target;
import io.widerow.internal.session.parser.WriteParser;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the tables that statements write. A prepared statement is read once. */
final class StatementTexts {
  private final CqlSession session;
  private final Map<String, WatchedKeyspace> keyspaces;
  private final ConcurrentMap<PreparedStatement, StatementText> prepared =
      new MapMaker().weakKeys().makeMap();

  StatementTexts(CqlSession session, Map<String, WatchedKeyspace> keyspaces) {
    this.session = session;
    this.keyspaces = keyspaces;
  }

  /** One text for each child of a batch, or else the statement's own. */
  List<StatementText> of(Statement<?> statement) {
    if (!(statement instanceof BatchStatement batch)) {
      return List.of(of(statement, null));
    }
    List<StatementText> texts = new ArrayList<>(batch.size());
    CqlIdentifier keyspace = batch.getKeyspace();
    batch.forEach(child -> texts.add(of(child, keyspace)));
    return texts;
  }

  private StatementText of(Statement<?> statement, @Nullable CqlIdentifier batchKeyspace) {
    if (statement instanceof BoundStatement bound) {
      StatementText known = prepared.get(bound.getPreparedStatement());
      return known != null
          ? known
          : prepared.computeIfAbsent(bound.getPreparedStatement(), this::read);
    } else if (statement instanceof SimpleStatement simple) {
      CqlIdentifier chosen = batchKeyspace != null ? batchKeyspace : simple.getKeyspace();
      return read(simple.getQuery(), target -> chosen);
    }
    return StatementText.NO_WRITES;
  }

  /** A prepared statement keeps the keyspace that it was prepared in, which its variables tell. */
  private StatementText read(PreparedStatement statement) {
    ColumnDefinitions variables = statement.getVariableDefinitions();
    return read(
        statement.getQuery(),
        target ->
            target.write().firstMarker() < Math.min(target.write().endMarker(), variables.size())
                ? variables.get(target.write().firstMarker()).getKeyspace()
                : keyspaceInIdOf(statement));
  }

  /** The id is the MD5 of the keyspace and the text, unless the cluster has nodes before 4.0.2. */
  @SuppressWarnings("deprecation") // Cassandra chose the hash.
  private @Nullable CqlIdentifier keyspaceInIdOf(PreparedStatement statement) {
    for (CqlIdentifier keyspace : session.getMetadata().getKeyspaces().keySet()) {
      HashCode id = Hashing.md5().hashString(keyspace.asInternal() + statement.getQuery(), UTF_8);
      if (ByteBuffer.wrap(id.asBytes()).equals(statement.getId())) {
        return keyspace;
      }
    }
    return statement instanceof DefaultPreparedStatement own
        ? own.getRepreparePayload().keyspace
        : null;
  }

  private StatementText read(
      String text, Function<Target, @Nullable CqlIdentifier> chosenKeyspace) {
    List<Target> targets = Target.in(text);
    if (targets.isEmpty()) {
      return StatementText.NO_WRITES;
    }
    List<StatementText.Write> writes = new ArrayList<>(targets.size());
    for (Target target : targets) {
      String keyspace =
          target.keyspace() != null
              ? target.keyspace()
              : Optional.ofNullable(chosenKeyspace.apply(target))
                  .or(session::getKeyspace)
                  .map(CqlIdentifier::asInternal)
                  .orElse(null);
      WatchedKeyspace watched = keyspace == null ? null : keyspaces.get(keyspace);
      writes.add(
          new StatementText.Write(
              target,
              keyspace,
              watched == null ? null : watched.table(target.table()),
              Suppliers.memoize(() -> WriteParser.parse(text, target))));
    }
    return new StatementText(text, writes);
  }
}
