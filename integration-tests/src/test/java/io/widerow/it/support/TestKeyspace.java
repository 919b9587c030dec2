package io.widerow.it.support;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import io.widerow.examples.cluster.Addresses;
import io.widerow.examples.cluster.ChildJvmCluster;
import io.widerow.examples.cluster.Cluster;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives a test class a keyspace of its own and a session that uses it.
 *
 * <pre>{@code
 * @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
 * }</pre>
 */
public final class TestKeyspace implements BeforeAllCallback, AfterAllCallback {
  private final boolean onThreeNodes;
  private final RequestRecorder requests = new RequestRecorder();

  // Nested classes share the keyspace of the outermost one.
  private ExtensionContext owner;
  private Cluster cluster;
  private String name;
  private CqlSession session;

  private TestKeyspace(boolean onThreeNodes) {
    this.onThreeNodes = onThreeNodes;
  }

  public static TestKeyspace onSharedNode() {
    return new TestKeyspace(false);
  }

  /**
   * Three replicas in child JVMs. They are stopped after the class, so they cost later tests no CPU
   * and pass on no fault; tests share them by being in one class, or nested in it.
   */
  public static TestKeyspace onThreeNodes() {
    return new TestKeyspace(true);
  }

  /** Lower case, so it needs no quotes. */
  public String name() {
    return name;
  }

  /** A session in this keyspace, closed after the class. */
  public CqlSession session() {
    return session;
  }

  /** What {@link #session} has sent. */
  public RequestRecorder requests() {
    return requests;
  }

  public Cluster cluster() {
    return cluster;
  }

  /** The cluster of {@link #onThreeNodes}, whose nodes can be killed, paused and restarted. */
  public ChildJvmCluster threeNodes() {
    if (!onThreeNodes) {
      throw new IllegalStateException("The shared node must not be given faults");
    }
    return (ChildJvmCluster) cluster;
  }

  /** The value of {@code --contact-point} that leads a child process to this cluster. */
  public String contactPoint() {
    return Addresses.format(cluster.contactPoints());
  }

  /** For a further session in this keyspace, which the test closes. See {@link Cluster}. */
  public CqlSessionBuilder sessionBuilder(String settings) {
    return cluster.sessionBuilder(settings).withKeyspace(name);
  }

  /** Runs DDL statements in this keyspace, and waits until every node has each. */
  public void ddl(String... statements) {
    for (String statement : statements) {
      session.execute(statement);
      cluster.awaitSchema(session);
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (owner != null) {
      return;
    }
    owner = context;
    cluster = onThreeNodes ? TestClusters.startThreeNodes() : TestClusters.shared();
    name = uniqueName(context.getRequiredTestClass());
    try (CqlSession admin =
        cluster.sessionBuilder("advanced.metadata.schema.enabled = false").build()) {
      cluster.createKeyspace(admin, name);
    }
    session = cluster.configure(requests.sessionBuilder(), "").withKeyspace(name).build();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (!context.equals(owner)) {
      return;
    }
    owner = null;
    try (CqlSession closing = session) {
      // Every session reads every table's definition again after each DDL statement.
      if (closing != null && !onThreeNodes) {
        closing.execute("DROP KEYSPACE " + name);
      }
    } finally {
      session = null;
      if (onThreeNodes && cluster != null) {
        cluster.close();
      }
    }
  }

  /** Random, because a node that is already running may serve several runs at once. */
  private static String uniqueName(Class<?> testClass) {
    return "%.36s_%08x"
        .formatted(
            testClass.getSimpleName().toLowerCase(Locale.ROOT),
            ThreadLocalRandom.current().nextInt());
  }
}
