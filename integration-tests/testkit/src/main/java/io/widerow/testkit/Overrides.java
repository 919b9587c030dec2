package io.widerow.testkit;

import java.util.Locale;
import java.util.Optional;

/** Choices that a user makes by a system property, or by the environment variable of that name. */
enum Overrides {
  CONTACT_POINT("widerow.contactPoint"),
  DOCKER("widerow.docker"),
  IMAGE("widerow.cassandra.image"),
  VERSION("widerow.cassandra.version"),
  CACHE("widerow.cache"),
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
    return property.replaceAll("\\.|(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }
}
