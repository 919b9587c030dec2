package io.widerow.testkit;

import com.datastax.oss.driver.api.core.addresstranslation.AddressTranslator;
import com.datastax.oss.driver.api.core.config.DriverOption;
import com.datastax.oss.driver.api.core.context.DriverContext;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Translates the address that a container announces to the port that Docker publishes for it,
 * because outside Linux the former cannot be reached. It is public only so that the driver can
 * create it.
 */
public final class PublishedPorts implements AddressTranslator {
  private static final DriverOption ROUTES = () -> "advanced.address-translator.routes";

  private final List<String> routes;

  /**
   * Called by the driver.
   *
   * @param context gives the routes, from the driver's configuration
   */
  public PublishedPorts(DriverContext context) {
    routes = context.getConfig().getDefaultProfile().getStringList(ROUTES);
  }

  /** The driver settings that install this translator, given the port of each container's IP. */
  static String settings(Map<String, InetSocketAddress> published) {
    String routes =
        published.entrySet().stream()
            .map(route -> "\"%s=%s\"".formatted(route.getKey(), Addresses.format(route.getValue())))
            .collect(Collectors.joining(", "));
    return "advanced.address-translator.class = %s\n%s = [%s]\n"
        .formatted(PublishedPorts.class.getName(), ROUTES.getPath(), routes);
  }

  @Override
  public InetSocketAddress translate(InetSocketAddress address) {
    String prefix = address.getAddress().getHostAddress() + "=";
    return routes.stream()
        .filter(route -> route.startsWith(prefix))
        .map(route -> Addresses.parse(route.substring(prefix.length())))
        .findFirst()
        .orElse(address);
  }

  @Override
  public void close() {}
}
