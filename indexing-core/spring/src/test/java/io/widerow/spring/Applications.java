package io.widerow.spring;

import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import io.widerow.testkit.CassandraExtension;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.cassandra.autoconfigure.DriverConfigLoaderBuilderCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Starts Spring Boot applications on the test kit's Cassandra. */
public final class Applications {
  private Applications() {}

  /** Each setting is {@code name=value}. */
  public static ConfigurableApplicationContext start(
      CassandraExtension cassandra, List<Class<?>> sources, String... settings) {
    return new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
        .sources(TunedDriver.class)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF)
        .properties(
            "spring.config.name=none",
            "logging.level.root=warn",
            "spring.cassandra.contact-points=" + cassandra.contactPoint(),
            "spring.cassandra.local-datacenter=" + cassandra.cluster().localDatacenter(),
            "spring.cassandra.keyspace-name=" + cassandra.keyspace(),
            "spring.cassandra.schema-action=create_if_not_exists")
        .run(Stream.of(settings).map(setting -> "--" + setting).toArray(String[]::new));
  }

  /**
   * Allows for a slow machine. By default the driver also waits a second after each schema change,
   * and two when it closes.
   */
  public static void tune(ProgrammaticDriverConfigLoaderBuilder driver) {
    Duration patience = Duration.ofMinutes(1);
    driver
        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, patience)
        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, patience)
        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, patience)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, patience)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(10))
        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
  }

  static class TunedDriver {
    @Bean
    DriverConfigLoaderBuilderCustomizer tuning() {
      return Applications::tune;
    }
  }
}
