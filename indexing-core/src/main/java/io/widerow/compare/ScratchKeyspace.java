package io.widerow.compare;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.cql.TableWait;
import io.widerow.internal.entity.Names;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A keyspace for contenders' tables. Dropping it removes helper tables and catalog rows too. */
public final class ScratchKeyspace implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private static final String TEMPLATE = "template";

  private final CqlSession session;
  private final String keyspace;
  private final Thread dropAtExit = new Thread(this::drop);
  private final boolean kept;

  /**
   * Takes over a keyspace that exists. Unless it is kept, it is <strong>dropped</strong>, with all
   * its data, on {@link #close} or when the JVM exits.
   *
   * @param session a session on the cluster
   * @param keyspace a name that needs no quotes
   * @param kept whether to leave the keyspace in place
   */
  public ScratchKeyspace(CqlSession session, String keyspace, boolean kept) {
    this.session = session;
    this.keyspace = keyspace;
    this.kept = kept;
    if (!kept) {
      Runtime.getRuntime().addShutdownHook(dropAtExit);
    }
  }

  /**
   * Makes up a name for a new keyspace.
   *
   * @param purpose a lower-case word to include
   * @return {@code widerow_}, the purpose, and 64 random bits
   */
  public static String randomName(String purpose) {
    return "widerow_%s_%016x".formatted(purpose, ThreadLocalRandom.current().nextLong());
  }

  /** A new keyspace with the replication and the types of {@code source}'s, for copies of it. */
  static ScratchKeyspace like(CqlSession session, TableMetadata source) {
    KeyspaceMetadata original =
        session.getMetadata().getKeyspace(source.getKeyspace()).orElseThrow();
    String name = randomName("compare");
    String replication =
        TypeCodecs.mapOf(TypeCodecs.TEXT, TypeCodecs.TEXT).format(original.getReplication());
    UnaryOperator<String> moved =
        cql -> cql.replace(original.getName().asCql(false) + ".", Names.quote(name) + ".");
    ScratchKeyspace scratch = new ScratchKeyspace(session, name, false);
    try {
      scratch.ddl("CREATE KEYSPACE " + name + " WITH replication = " + replication);
      if (session
          .getMetadata()
          .getKeyspace(name)
          .or(() -> session.refreshSchema().getKeyspace(name))
          .isEmpty()) {
        throw new SchemaException(
            "The driver's refreshed-keyspaces setting hides the scratch keyspace; add \"/widerow_compare_.*/\" to it");
      }
      // The driver lists each type after those that it uses.
      original
          .getUserDefinedTypes()
          .values()
          .forEach(type -> scratch.ddl(moved.apply(type.describe(false))));
      scratch.define(
          moved.apply(new Schema(source, session.getContext().getCodecRegistry()).definition()));
      return scratch;
    } catch (RuntimeException e) {
      try (scratch) {
        throw e instanceof UnauthorizedException
            ? new SchemaException(
                "A comparison needs the right to create a scratch keyspace: " + e.getMessage(), e)
            : e;
      }
    }
  }

  /**
   * Sets the columns and the primary key of every contender's table.
   *
   * @param definition what follows the name in CREATE TABLE
   */
  public void define(String definition) {
    createTable(TEMPLATE, definition);
  }

  Schema schema() {
    return schemaOf(TEMPLATE);
  }

  Schema schemaOf(String table) {
    return new Schema(
        Shapes.find(session, keyspace, table), session.getContext().getCodecRegistry());
  }

  /**
   * Creates a table unless it exists, and waits until every node has it.
   *
   * @param name the table's name
   * @param definition what follows the name in CREATE TABLE
   * @throws SchemaException if the nodes do not agree within a minute
   */
  public void createTable(String name, String definition) {
    if (Shapes.cached(session, keyspace, name).isEmpty()) {
      ddl("CREATE TABLE IF NOT EXISTS " + qualified(name) + " " + definition);
      awaitOnEveryNode(name);
    }
  }

  void awaitOnEveryNode(String table) {
    new TableWait(session, Environment.system(Clock.systemUTC()), keyspace).await(Stream.of(table));
  }

  void ddl(String cql) {
    boolean agreed =
        session
            .execute(SimpleStatement.newInstance(cql).setTimeout(TIMEOUT))
            .getExecutionInfo()
            .isSchemaInAgreement();
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!agreed && !session.checkSchemaAgreement()) {
      if (System.nanoTime() - deadline > 0) {
        throw new SchemaException("The nodes do not agree on the schema of " + keyspace);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  /**
   * The session that was given.
   *
   * @return the session
   */
  public CqlSession session() {
    return session;
  }

  /**
   * The keyspace's name.
   *
   * @return the name
   */
  public String keyspace() {
    return keyspace;
  }

  /**
   * Names a table of this keyspace for use in CQL.
   *
   * @param table the table's name
   * @return the keyspace and the table, quoted as needed
   */
  public String qualified(String table) {
    return Names.qualified(keyspace, table);
  }

  /** The tables and the views whose names have a prefix. */
  Stream<String> tablesStartingWith(String prefix) {
    KeyspaceMetadata space = session.getMetadata().getKeyspace(keyspace).orElseThrow();
    return Stream.concat(space.getTables().keySet().stream(), space.getViews().keySet().stream())
        .map(CqlIdentifier::asInternal)
        .filter(name -> name.startsWith(prefix));
  }

  /** The level that Widerow takes from the session's default profile. */
  ConsistencyLevel consistency() {
    ConsistencyLevel level =
        DefaultConsistencyLevel.valueOf(
            session
                .getContext()
                .getConfig()
                .getDefaultProfile()
                .getString(DefaultDriverOption.REQUEST_CONSISTENCY));
    return level.equals(ConsistencyLevel.LOCAL_ONE) ? ConsistencyLevel.QUORUM : level;
  }

  int localNodes() {
    return (int)
        session.getMetadata().getNodes().values().stream()
            .filter(node -> node.getDistance() == NodeDistance.LOCAL)
            .count();
  }

  @Override
  public void close() {
    if (kept) {
      return;
    }
    // An interrupted caller still wants the keyspace gone.
    boolean interrupted = Thread.interrupted();
    try {
      Runtime.getRuntime().removeShutdownHook(dropAtExit);
      drop();
    } catch (DriverException e) {
      throw new SchemaException(
          "The scratch keyspace may be left; run DROP KEYSPACE IF EXISTS " + keyspace, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void drop() {
    session.execute(
        SimpleStatement.newInstance("DROP KEYSPACE IF EXISTS " + keyspace).setTimeout(TIMEOUT));
  }
}
