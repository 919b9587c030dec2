package io.widerow.examples.cluster;

import java.util.Locale;
import java.util.Optional;

/** Choices that a user makes by a system property, or by the environment variable of that name. */
enum Overrides {
  DOCKER("widerow.docker"),
  IMAGE("widerow.cassandra.image"),
  JARS("widerow.cassandra.jars"),
  JAVA_HOME("widerow.cassandra.java.home");

  private final String property;

  Overrides(String property) {
    this.property = property;
  }

  Optional<String> value() {
    return Optional.ofNullable(System.getProperty(property, System.getenv(variable())))
        .filter(value -> !value.isBlank());
  }

  String variable() {
    return property.toUpperCase(Locale.ROOT).replace('.', '_');
  }
}
