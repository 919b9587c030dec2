package io.widerow.testkit;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Collectors;

/** Contact points as people write them: {@code host}, {@code host:port} or {@code [::1]:port}. */
public final class Addresses {
  static final int DEFAULT_PORT = 9042;

  private Addresses() {}

  /**
   * Parses and resolves a contact point.
   *
   * @throws ClusterException if it is malformed or its host is unknown
   */
  public static InetSocketAddress parse(String text) {
    HostAndPort parsed;
    try {
      parsed = HostAndPort.fromString(text.strip()).withDefaultPort(DEFAULT_PORT);
    } catch (IllegalArgumentException e) {
      throw new ClusterException(malformed(text), e);
    }
    if (parsed.getHost().isEmpty()) {
      throw new ClusterException(malformed(text));
    }
    InetSocketAddress address = new InetSocketAddress(parsed.getHost(), parsed.getPort());
    if (address.isUnresolved()) {
      throw new ClusterException("Unknown host in the contact point '" + text + "'");
    }
    return address;
  }

  public static String format(InetSocketAddress address) {
    return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
  }

  public static String format(List<InetSocketAddress> addresses) {
    return addresses.stream().map(Addresses::format).collect(Collectors.joining(","));
  }

  private static String malformed(String text) {
    return "A contact point is HOST or HOST:PORT, not '" + text + "'";
  }
}
