package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.ChildProcess.Launch;
import io.widerow.it.support.ChildProcess.Result;
import io.widerow.it.support.Eventually;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.ExistingCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeCommandIT {
  @TempDir Path temporary;

  @Test
  void theNodeServesWhereItSaysAndIsStoppedAndWipedAfterAKillOfItsParent() {
    try (ChildProcess parent = examples("node").start()) {
      String options = parent.awaitLine(line -> line.startsWith("--contact-point"));
      String contactPoint = Splitter.on(' ').splitToList(options).get(1);
      assertThat(ExistingCluster.at(List.of(Addresses.parse(contactPoint))).nodeCount()).isOne();
      assertThat(parent.stderr()).contains("1 node, in child JVMs");
      assertThat(temporary).isNotEmptyDirectory();
      List<ProcessHandle> children = parent.handle().children().toList();
      assertThat(children).isNotEmpty();

      parent.kill();

      Eventually.holds(
          "the children to end", () -> children.stream().noneMatch(NodeCommandIT::runs));
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void aSignalDuringTheStartLeavesNothingBehind() {
    try (ChildProcess parent = examples("node").start()) {
      Eventually.holds(
          "the server and its reaper",
          () -> parent.handle().children().count() == 2 || !parent.handle().isAlive());
      List<ProcessHandle> children = parent.handle().children().toList();
      assertThat(children).as(parent.stderr()).hasSize(2);

      parent.terminate();

      Eventually.holds(
          "the children to end", () -> children.stream().noneMatch(NodeCommandIT::runs));
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void aSettingThatTheServerRefusesIsNamed() {
    assertFails(examples("node", "--set", "no_such_setting=1"), "no_such_setting");
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(taken.getLocalPort());
      assertFails(examples("node", "--port", port), "Port " + port + " is in use");
    }
  }

  @Test
  void anUnsupportedSizeIsRefused() {
    assertFails(examples("node", "--nodes", "2"), "1, 3 or 6 nodes, not 2");
  }

  @Test
  void withoutASuitableJdkItSaysWhatToDo() {
    assertFails(
        examples("node").environment(Map.of("WIDEROW_CASSANDRA_JAVA_HOME", temporary.toString())),
        "install one and set WIDEROW_CASSANDRA_JAVA_HOME");
  }

  @Test
  void withoutTheServersJarsItSaysWhatToDo() {
    assertFails(
        examples("node").environment(Map.of("WIDEROW_CASSANDRA_JARS", temporary.toString())),
        "set WIDEROW_CASSANDRA_JARS to the directory");
  }

  private Launch examples(String... arguments) {
    return ChildProcess.examples(arguments)
        .jvmOptions("-Dwiderow.docker=false", "-Djava.io.tmpdir=" + temporary);
  }

  private void assertFails(Launch launch, String cause) {
    Result result = launch.run();

    assertThat(result.exitCode()).isOne();
    assertThat(result.stdout()).isEmpty();
    assertThat(result.stderr().lines().filter(line -> !line.startsWith("Starting")))
        .singleElement()
        .asString()
        .startsWith("error: ")
        .contains(cause);
    assertThat(temporary).isEmptyDirectory();
  }

  /** An orphan that nothing has collected counts as alive, but has no command any more. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
