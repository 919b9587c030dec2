package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.reflect.Reflection;
import io.widerow.testkit.CassandraExtension;
import io.widerow.testkit.ClusterSpec;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With this lifecycle, JUnit calls the constructor before the extension's {@code beforeAll}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CassandraExtensionIT {
  @RegisterExtension
  static final CassandraExtension cassandra =
      CassandraExtension.onSharedCluster(ClusterSpec.ofNodes(1));

  private final CqlSession session;

  CassandraExtensionIT(CqlSession session) {
    this.session = session;
  }

  @Test
  void theConstructorGetsTheSessionOfTheTests() {
    assertThat(session).isSameAs(cassandra.session());
    assertThat(session.getKeyspace().orElseThrow().asInternal()).isEqualTo(cassandra.keyspace());
  }

  @Test
  void aClassThatRunsInParallelIsNotGivenThisKeyspace() {
    ExtensionContext unrelated =
        Reflection.newProxy(
            ExtensionContext.class,
            (self, method, arguments) ->
                method.getName().equals("equals") ? false : Optional.empty());

    assertThatIllegalStateException()
        .isThrownBy(() -> cassandra.beforeAll(unrelated))
        .withMessageContaining("in parallel");
  }

  @Nested
  class Inner {
    @Test
    void aNestedClassGetsTheSameSession(CqlSession nested) {
      assertThat(nested).isSameAs(session);
    }
  }
}
