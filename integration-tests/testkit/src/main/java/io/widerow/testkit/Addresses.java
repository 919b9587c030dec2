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
   * @param text a host, with a port unless it is 9042
   * @return the resolved address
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

  /**
   * Writes a contact point as {@link #parse} reads it.
   *
   * @param address the address
   * @return {@code HOST:PORT}
   */
  public static String format(InetSocketAddress address) {
    return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
  }

  /**
   * Writes several contact points.
   *
   * @param addresses the addresses
   * @return {@code HOST:PORT} of each, separated by commas
   */
  public static String format(List<InetSocketAddress> addresses) {
    return addresses.stream().map(Addresses::format).collect(Collectors.joining(","));
  }

  private static String malformed(String text) {
    return "A contact point is HOST or HOST:PORT, not '" + text + "'";
  }
}
