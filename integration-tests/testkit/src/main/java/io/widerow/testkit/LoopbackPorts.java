package io.widerow.testkit;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The ports of a child-JVM cluster. Node i has the address 127.0.0.(i + 1). */
record LoopbackPorts(int cql, int storage, int firstJmx) {
  // Below the ports that systems give to outgoing connections, which could otherwise take one of
  // ours while its node starts or is down.
  private static final int LOWEST = 20_000;
  private static final int HIGHEST = 32_000;

  static LoopbackPorts choose(ClusterSpec spec) {
    List<InetAddress> hosts = IntStream.range(0, spec.totalNodes()).mapToObj(i -> host(i)).toList();
    for (InetAddress host : hosts) {
      if (!isFree(List.of(host), 0)) {
        throw new ClusterException(
            "Cannot listen on %1$s; on macOS, run `sudo ifconfig lo0 alias %1$s`"
                .formatted(host.getHostAddress()));
      }
    }
    if (spec.port().isPresent() && !isFree(hosts, spec.port().getAsInt())) {
      throw new ClusterException("Port " + spec.port().getAsInt() + " is in use or not allowed");
    }
    int count = 2 + spec.totalNodes();
    int first =
        ThreadLocalRandom.current()
            .ints(1_000, LOWEST, HIGHEST)
            .filter(
                start ->
                    IntStream.range(start, start + count)
                        .allMatch(port -> port != spec.port().orElse(0) && isFree(hosts, port)))
            .findFirst()
            .orElseThrow(
                () -> new ClusterException("No free ports from " + LOWEST + " to " + HIGHEST));
    return new LoopbackPorts(spec.port().orElse(first), first + 1, first + 2);
  }

  static InetAddress host(int node) {
    return InetAddresses.forString("127.0.0." + (node + 1));
  }

  /** JMX listens on 127.0.0.1 whatever the node's address, so each node has its own port. */
  int jmx(int node) {
    return firstJmx + node;
  }

  private static boolean isFree(List<InetAddress> hosts, int port) {
    try {
      for (InetAddress host : hosts) {
        new ServerSocket(port, 1, host).close();
      }
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
