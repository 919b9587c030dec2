package io.widerow.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import java.lang.reflect.Constructor;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a JUnit test class real Cassandra, a fresh keyspace and a session that uses it.
 *
 * <pre>
 * &#64;RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();
 *
 * &#64;Test
 * void storesAUser() {
 *   cassandra.ddl("CREATE TABLE users (id int PRIMARY KEY, email text)");
 *   cassandra.session().execute("INSERT INTO users (id, email) VALUES (1, 'ana@example.com')");
 * }
 * </pre>
 *
 * <p>A {@link CqlSession} parameter of a test, constructor or lifecycle method receives the
 * session, so {@code @ExtendWith(CassandraExtension.class)} on the class is enough too. The
 * keyspace lasts for the class and its nested classes, and is then dropped. The first class waits
 * about ten seconds for the server, and later ones share it.
 */
public class CassandraExtension implements BeforeAllCallback, AfterAllCallback, ParameterResolver {
  private final ClusterSpec spec;
  private final boolean shared;
  private volatile @Nullable Running running;

  private record Running(
      ExtensionContext owner, Cluster cluster, String keyspace, CqlSession session) {}

  /** Uses the one node that all test classes share. */
  public CassandraExtension() {
    this(ClusterSpec.ofNodes(1), true);
  }

  /**
   * For a subclass that overrides {@link #newSessionBuilder}.
   *
   * @param spec what the cluster should be like
   * @param shared whether to act as {@link #onSharedCluster} or as {@link #onOwnCluster}
   */
  protected CassandraExtension(ClusterSpec spec, boolean shared) {
    this.spec = spec;
    this.shared = shared;
  }

  /**
   * Uses the cluster that is {@linkplain Cluster#shared shared} by all classes with an equal spec.
   *
   * @param spec what the cluster should be like
   * @return an extension to register in a static field
   */
  public static CassandraExtension onSharedCluster(ClusterSpec spec) {
    return new CassandraExtension(spec, true);
  }

  /**
   * Starts a cluster in child JVMs for this class alone, and stops it afterwards. Its {@linkplain
   * #ownCluster nodes} can be killed, paused and restarted.
   *
   * @param spec what the cluster should be like
   * @return an extension to register in a static field
   */
  public static CassandraExtension onOwnCluster(ClusterSpec spec) {
    return new CassandraExtension(spec, false);
  }

  /**
   * The name of the fresh keyspace.
   *
   * @return a name that needs no quotes
   */
  public String keyspace() {
    return running().keyspace();
  }

  /**
   * A session in the keyspace.
   *
   * @return the session, which is closed after the class
   */
  public CqlSession session() {
    return running().session();
  }

  /**
   * The cluster that holds the keyspace.
   *
   * @return the cluster, which the test must not close
   */
  public Cluster cluster() {
    return running().cluster();
  }

  /**
   * The cluster of {@link #onOwnCluster}, with its nodes and data centres.
   *
   * @return the cluster
   * @throws IllegalStateException if the cluster is shared
   */
  public ChildJvmCluster ownCluster() {
    if (shared) {
      throw new IllegalStateException(
          "A shared cluster must not be given faults: use onOwnCluster");
    }
    return (ChildJvmCluster) cluster();
  }

  /**
   * The cluster's address, for an application that makes its own session.
   *
   * @return {@code HOST:PORT} of each local node, separated by commas
   */
  public String contactPoint() {
    return Addresses.format(cluster().contactPoints());
  }

  /**
   * Prepares a further session in the keyspace, which the test closes.
   *
   * @param settings driver settings, as for {@link Cluster#configure}
   * @return a new builder
   */
  public CqlSessionBuilder sessionBuilder(String settings) {
    return cluster().sessionBuilder(settings).withKeyspace(keyspace());
  }

  /**
   * Runs DDL statements in the keyspace, and waits until every node has each.
   *
   * @param statements one CQL statement each
   */
  public void ddl(String... statements) {
    for (String statement : statements) {
      session().execute(statement);
      cluster().awaitSchema(session());
    }
  }

  /**
   * Starts the builder of {@link #session}. Override it to add codecs or a request tracker.
   *
   * @return a new builder, which the extension points at the cluster and the keyspace
   */
  protected CqlSessionBuilder newSessionBuilder() {
    return CqlSession.builder();
  }

  @Override
  public synchronized void beforeAll(ExtensionContext context) {
    Running now = running;
    if (now != null) {
      // A nested class shares the keyspace of the outermost one.
      checkState(
          isWithin(context, now.owner()),
          "Test classes that run in parallel need an extension each: use @ExtendWith, or a static field in each class");
      return;
    }
    Cluster cluster = shared ? Cluster.shared(spec) : ChildJvmCluster.start(spec);
    String keyspace = uniqueName(context.getRequiredTestClass());
    try (CqlSession admin =
        cluster.sessionBuilder("advanced.metadata.schema.enabled = false").build()) {
      cluster.createKeyspace(admin, keyspace);
      CqlSession session =
          cluster.configure(newSessionBuilder(), "").withKeyspace(keyspace).build();
      running = new Running(context, cluster, keyspace, session);
    } finally {
      if (running == null && !shared) {
        cluster.close();
      }
    }
  }

  private static boolean isWithin(ExtensionContext context, ExtensionContext outer) {
    return context.equals(outer)
        || context.getParent().filter(parent -> isWithin(parent, outer)).isPresent();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Running ending = running;
    if (ending == null || !ending.owner().equals(context)) {
      return;
    }
    running = null;
    try (CqlSession session = ending.session()) {
      // A keyspace left behind slows later DDL, after which every session rereads the whole schema.
      if (shared) {
        session.execute("DROP KEYSPACE IF EXISTS " + ending.keyspace());
      }
    } finally {
      if (!shared) {
        ending.cluster().close();
      }
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == CqlSession.class;
  }

  @Override
  public CqlSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // With @TestInstance(PER_CLASS), JUnit calls the constructor before beforeAll.
    if (running == null && parameter.getDeclaringExecutable() instanceof Constructor) {
      beforeAll(context);
    }
    return session();
  }

  private Running running() {
    Running now = running;
    if (now == null) {
      throw new IllegalStateException(
          "Cassandra is not running: register the extension on the class or in a static field, and use it from @BeforeAll onwards");
    }
    return now;
  }

  /** The name is random because a running cluster may serve several test runs at once. */
  private static String uniqueName(Class<?> testClass) {
    String letters = testClass.getSimpleName().toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    return "%.36s_%08x"
        .formatted(letters.isEmpty() ? "test" : letters, ThreadLocalRandom.current().nextInt());
  }
}
