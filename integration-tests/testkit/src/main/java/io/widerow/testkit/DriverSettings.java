package io.widerow.testkit;

import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;

/** Layers the driver's configuration: the caller's, a user's file, ours, the driver's own. */
final class DriverSettings {
  private static final String ROOT = "datastax-java-driver";

  private DriverSettings() {}

  static DriverConfigLoader loader(String settings) {
    return loader(settings, ConfigFactory.empty());
  }

  static DriverConfigLoader loader(String settings, Config file) {
    Config config =
        ConfigFactory.parseString(settings)
            .atKey(ROOT)
            .withFallback(ConfigFactory.defaultOverrides())
            .withFallback(file)
            .withFallback(ConfigFactory.parseResources(DriverSettings.class, "driver.conf"))
            .withFallback(ConfigFactory.defaultReferenceUnresolved())
            .resolve()
            .getConfig(ROOT);
    return new DefaultDriverConfigLoader(() -> config, false);
  }

  static boolean namesContactPoints(Config file) {
    Config resolved = file.resolve();
    return resolved.hasPath(ROOT + ".basic.contact-points")
        || resolved.hasPath(ROOT + ".basic.cloud.secure-connect-bundle");
  }
}
