package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, validates and drops helper tables. Every method blocks. */
public final class Ddl {
  private static final Logger LOG = LoggerFactory.getLogger(Ddl.class);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final CqlSession session;
  private final TableWait wait;
  private final String keyspace;
  private final boolean allowed;

  public Ddl(CqlSession session, Environment environment, String keyspace, boolean allowed) {
    this.session = session;
    this.wait = new TableWait(session, environment, keyspace);
    this.keyspace = keyspace;
    this.allowed = allowed;
  }

  public boolean exists(HelperTable table) {
    return Shapes.cached(session, keyspace, table.name()).isPresent();
  }

  /** Returns once every node that the session uses has the tables, in the right shape. */
  public void ensure(Collection<HelperTable> tables, int gcGraceSeconds) {
    if (!allowed && !tables.stream().allMatch(this::exists)) {
      session.refreshSchema();
    }
    List<String> missing =
        tables.stream()
            .filter(table -> !exists(table))
            .map(table -> table.createCql(keyspace, gcGraceSeconds))
            .distinct()
            .toList();
    run(missing);
    wait.await(tables.stream().map(HelperTable::name));
    if (!tables.stream().allMatch(this::exists)) {
      session.refreshSchema();
    }
    tables.forEach(this::validate);
  }

  /** For an entity table, which its owner may have only just created. */
  public void awaitOnEveryNode(String table) {
    wait.await(Stream.of(table));
  }

  /** Whether the table is there and has the columns of its kind. */
  public boolean isIntact(HelperTable table) {
    return Shapes.cached(session, keyspace, table.name()).filter(table::fits).isPresent();
  }

  /** Leaves a table with another primary key than its kind's, which may be someone else's. */
  public void drop(HelperTable table) {
    if (Shapes.cached(session, keyspace, table.name()).filter(table::hasKeyOf).isPresent()) {
      run(List.of("DROP TABLE IF EXISTS " + Names.qualified(keyspace, table.name()) + ";"));
    } else if (exists(table)) {
      LOG.warn(
          "Left {}.{} alone, since its primary key is not that of an index table",
          keyspace,
          table.name());
    }
  }

  /** This changes no schema, so it is sent even where DDL is not. */
  public void truncate(String table) {
    String name = Names.qualified(keyspace, table);
    try {
      session.execute(SimpleStatement.newInstance("TRUNCATE " + name).setTimeout(PATIENCE));
    } catch (DriverException e) {
      throw new RequestFailures(name).of(e, false);
    }
  }

  private void run(List<String> statements) {
    if (statements.isEmpty()) {
      return;
    }
    String script = String.join("\n", statements);
    if (!allowed) {
      throw new SchemaException(
          "Widerow is set to send no DDL. Run this CQL and try again:\n" + script);
    }
    // Every client picks the same coordinator: two could give one table two ids.
    Node coordinator =
        wait.nodes()
            .min(Comparator.comparing(node -> String.valueOf(node.getHostId())))
            .orElse(null);
    try {
      // The statements run concurrently, so that they share the driver's wait for new metadata.
      Futures.await(
          () ->
              Futures.all(
                  statements.stream()
                      .map(
                          cql ->
                              session
                                  .executeAsync(
                                      SimpleStatement.newInstance(cql)
                                          .setNode(coordinator)
                                          .setTimeout(PATIENCE))
                                  .toCompletableFuture())
                      .toList()));
    } catch (UnauthorizedException e) {
      throw new SchemaException(
          "This user may not change the schema. Have this CQL run and try again:\n" + script, e);
    }
  }

  private void validate(HelperTable table) {
    TableMetadata found = Shapes.find(session, keyspace, table.name());
    if (!table.fits(found)) {
      throw table.inTheWay(keyspace);
    }
    // A bad option on any other helper table only puts the affected indexes out of use, so that the
    // table can still be opened to drop them.
    String problem = table.kind() == HelperTable.Kind.CATALOG ? Shapes.optionProblem(found) : null;
    if (problem != null) {
      throw new SchemaException("Table " + problem);
    }
  }
}
