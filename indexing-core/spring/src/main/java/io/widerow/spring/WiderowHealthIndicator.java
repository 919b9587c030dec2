package io.widerow.spring;

import io.widerow.maintenance.IndexInfo;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;

/**
 * Is up while the catalog of every table can be read, and gives each index's state. An index that
 * is not built leaves it up, because the application must be deployed before the build can run.
 */
final class WiderowHealthIndicator extends AbstractHealthIndicator {
  private final OpenTables tables;

  WiderowHealthIndicator(OpenTables tables) {
    super("Widerow's catalog cannot be read");
    this.tables = tables;
  }

  @Override
  protected void doHealthCheck(Health.Builder health) {
    for (OpenTable table : tables.all()) {
      Map<String, String> states = new TreeMap<>();
      for (IndexInfo index : table.rows().maintenance().list()) {
        states.put(index.name(), index.state().name().toLowerCase(Locale.ROOT));
      }
      health.withDetail(table.name().toString(), states);
    }
    health.up();
  }
}
