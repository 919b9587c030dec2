package io.widerow.it.support;

import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.widerow.testkit.CassandraExtension;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.ClusterSpec;

/**
 * The test kit's extension on this project's clusters, with a session that records its requests.
 *
 * <pre>{@code
 * @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
 * }</pre>
 */
public final class TestKeyspace extends CassandraExtension {
  private final RequestRecorder requests = new RequestRecorder();

  private TestKeyspace(ClusterSpec spec, boolean shared) {
    super(spec, shared);
  }

  public static TestKeyspace onSharedNode() {
    return new TestKeyspace(TestClusters.SHARED, true);
  }

  /**
   * Three replicas in child JVMs. They are stopped after the class, so they cost later tests no CPU
   * and pass on no fault; tests share them by being in one class, or nested in it.
   */
  public static TestKeyspace onThreeNodes() {
    return onOwnCluster(TestClusters.threeNodes());
  }

  /** Child JVMs for this class alone: for two data centres, or other server settings. */
  public static TestKeyspace onOwnCluster(ClusterSpec spec) {
    return new TestKeyspace(spec, false);
  }

  /** Lower case, so it needs no quotes. */
  public String name() {
    return keyspace();
  }

  public int serverMajorVersion() {
    Node node = session().getMetadata().getNodes().values().iterator().next();
    return node.getCassandraVersion().getMajor();
  }

  /** What {@link #session} has sent. */
  public RequestRecorder requests() {
    return requests;
  }

  /** The cluster of {@link #onThreeNodes}, whose nodes can be killed, paused and restarted. */
  public ChildJvmCluster threeNodes() {
    return ownCluster();
  }

  @Override
  protected CqlSessionBuilder newSessionBuilder() {
    return requests.sessionBuilder();
  }
}
