package io.widerow.internal.cql;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.Version;
import io.widerow.error.SchemaException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupportedServersTest {
  @ParameterizedTest
  @ValueSource(strings = {"3.0.8", "3.11.2"})
  void aServerOlderThanCassandra4IsRefused(String version) {
    assertThatThrownBy(() -> SupportedServers.check(Version.parse(version)))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("4.0 or later", version);
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.0.0", "5.0.9", "6.0-alpha2"})
  void laterOnesAreAccepted(String version) {
    assertThatCode(() -> SupportedServers.check(Version.parse(version))).doesNotThrowAnyException();
  }
}
