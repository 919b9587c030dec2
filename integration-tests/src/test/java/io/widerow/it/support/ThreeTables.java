package io.widerow.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.testing.ThreeTableCheck;
import java.util.List;

/** Asserts what {@link ThreeTableCheck} checks. Flush the table first. */
public final class ThreeTables {
  private ThreeTables() {}

  public static void assertAgree(TestKeyspace keyspace, String table) {
    assertThat(faults(keyspace.session(), keyspace.name(), table))
        .as("faults in the helper tables of %s", table)
        .isEmpty();
  }

  public static List<String> faults(CqlSession session, String keyspace, String table) {
    return ThreeTableCheck.faults(session, keyspace, table);
  }
}
