package io.widerow.testkit;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** One Cassandra process of a {@link ChildJvmCluster}, and the faults that it can be given. */
public final class ChildNode {
  private final List<String> command;
  private final NodeDirectory directory;
  private final InetSocketAddress address;
  private final int jmxPort;
  private final Reaper reaper;
  private volatile Process process;

  ChildNode(
      List<String> command,
      NodeDirectory directory,
      InetSocketAddress address,
      int jmxPort,
      Reaper reaper) {
    this.command = List.copyOf(command);
    this.directory = directory;
    this.address = address;
    this.jmxPort = jmxPort;
    this.reaper = reaper;
    this.process = launch(command, directory, reaper);
  }

  /**
   * Where the node serves CQL.
   *
   * @return an address on loopback
   */
  public InetSocketAddress address() {
    return address;
  }

  /**
   * Identifies the node's latest process.
   *
   * @return the process id
   */
  public long pid() {
    return process.pid();
  }

  /**
   * Whether the node's process exists.
   *
   * @return true also while it is paused
   */
  public boolean isAlive() {
    return process.isAlive();
  }

  /**
   * The server's warnings and errors.
   *
   * @return a file that is deleted when the cluster is closed
   */
  public Path log() {
    return directory.log();
  }

  /** Sends SIGKILL and waits for the process to end. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /**
   * Sends SIGSTOP: connections stay open and nothing is answered.
   *
   * @throws ClusterException if the node is not running
   */
  public void pause() {
    signal("STOP");
  }

  /**
   * Sends SIGCONT, which ends a pause.
   *
   * @throws ClusterException if the node is not running
   */
  public void resume() {
    signal("CONT");
  }

  void relaunch() {
    kill();
    process = launch(command, directory, reaper);
    awaitCql();
  }

  void awaitCql() {
    Readiness.await("Cassandra to listen on " + Addresses.format(address), this::listens);
  }

  long tableBytes(String keyspace, String table) {
    return directory.tableBytes(keyspace, table);
  }

  @SuppressWarnings("BanJNDI") // The peer is our own child process, on loopback.
  void flush(String keyspace) {
    String url = "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + jmxPort + "/jmxrmi";
    try (JMXConnector jmx = JMXConnectorFactory.connect(new JMXServiceURL(url))) {
      jmx.getMBeanServerConnection()
          .invoke(
              new ObjectName("org.apache.cassandra.db:type=StorageService"),
              "forceKeyspaceFlush",
              new Object[] {keyspace, new String[0]},
              new String[] {String.class.getName(), String[].class.getName()});
    } catch (IOException | JMException e) {
      throw new ClusterException("Cannot flush " + keyspace + ": " + e.getMessage(), e);
    }
  }

  private boolean listens() {
    if (!process.isAlive()) {
      throw new ClusterException("Cassandra did not start: " + directory.lastError());
    }
    try (Socket socket = new Socket()) {
      socket.connect(address, 1_000);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  private void signal(String name) {
    // The shell's own kill: minimal systems have no such program.
    ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid());
    try {
      if (!isAlive() || kill.start().onExit().join().exitValue() != 0) {
        throw new ClusterException("The node " + Addresses.format(address) + " is not running");
      }
    } catch (IOException e) {
      throw new ClusterException("Pausing a node needs a POSIX shell: " + e.getMessage(), e);
    }
  }

  private static Process launch(List<String> command, NodeDirectory directory, Reaper reaper) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.path().toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(directory.log().toFile()));
    // Options meant for the client, such as a small heap, must not reach the server.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Process process = null;
    try {
      process = builder.start();
      reaper.watch(process);
      return process;
    } catch (IOException e) {
      if (process != null) {
        process.destroyForcibly();
      }
      throw new ClusterException("Cannot start Cassandra: " + e.getMessage(), e);
    }
  }
}
