package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import io.widerow.examples.cli.ClusterOptions;
import io.widerow.it.support.TestClusters;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ExistingClusterIT {
  @TempDir Path directory;

  private final String contactPoint = Addresses.format(TestClusters.shared().contactPoints());

  @Test
  void aContactPointAloneIsEnoughAndClosingStopsNothing() {
    open("--contact-point", contactPoint).close();

    Cluster cluster = open("--contact-point", contactPoint);

    assertThat(cluster.localDatacenter()).isEqualTo("datacenter1");
    assertThat(cluster.description()).contains("1 node, already running");
  }

  @Test
  void theDriversFileIsHonouredEvenWithAByteOrderMark() throws IOException {
    String file =
        write(
            """
            \uFEFFdatastax-java-driver.basic {
              contact-points = ["%s"]
              request.timeout = 17 seconds
            }
            """
                .formatted(contactPoint));

    try (CqlSession session = open("--config", file).connect()) {
      var profile = session.getContext().getConfig().getDefaultProfile();
      assertThat(profile.getDuration(DefaultDriverOption.REQUEST_TIMEOUT))
          .isEqualTo(Duration.ofSeconds(17));
    }
  }

  @Test
  void aWrongDataCentreIsRefusedWithTheRightOnes() {
    assertRefused("[datacenter1]", "--contact-point", contactPoint, "--datacenter", "mars");
  }

  @Test
  void aPortWhereNothingListensIsNamed() throws IOException {
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + reserved.getLocalPort();

      assertRefused("Cannot connect to " + address, "--contact-point", address);
    }
  }

  @Test
  void aMissingMalformedOrEmptyFileIsNamed() throws IOException {
    assertRefused("absent.conf", "--config", directory.resolve("absent.conf").toString());
    assertRefused("driver.conf: 1", "--config", write("datastax-java-driver {"));
    assertRefused("No contact point", "--config", write(""));
  }

  @Test
  void aMalformedContactPointIsNamed() {
    assertRefused("HOST:PORT, not '127.0.0.1:port'", "--contact-point", "127.0.0.1:port");
  }

  private String write(String text) throws IOException {
    return Files.writeString(directory.resolve("driver.conf"), text).toString();
  }

  private static void assertRefused(String cause, String... options) {
    assertThatThrownBy(() -> open(options))
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining(cause);
  }

  private static Cluster open(String... options) {
    return CommandLine.populateCommand(new ClusterOptions(), options).open();
  }
}
