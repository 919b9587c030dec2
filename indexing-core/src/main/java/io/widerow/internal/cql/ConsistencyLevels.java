package io.widerow.internal.cql;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.ALL;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.EACH_QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_ONE;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.QUORUM;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import io.widerow.error.SchemaException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The consistency levels of one table, which the catalog stores so that every client uses the same.
 *
 * @param dataCentre the only one whose clients may use the table; null if the levels are exact from
 *     any
 */
public record ConsistencyLevels(
    DefaultConsistencyLevel read, DefaultConsistencyLevel write, @Nullable String dataCentre) {
  /** The levels that a client's execution profiles ask for; {@code QUORUM} if they ask for none. */
  public static ConsistencyLevels choose(
      DriverExecutionProfile reads, DriverExecutionProfile writes, Replication replication) {
    return choose(levelOf(reads), levelOf(writes), replication);
  }

  static ConsistencyLevels choose(
      DefaultConsistencyLevel reads, DefaultConsistencyLevel writes, Replication replication) {
    // LOCAL_ONE is what the driver gives a profile that chooses no level.
    DefaultConsistencyLevel unchosen =
        reads == LOCAL_QUORUM || writes == LOCAL_QUORUM ? LOCAL_QUORUM : QUORUM;
    DefaultConsistencyLevel read = reads == LOCAL_ONE ? unchosen : reads;
    DefaultConsistencyLevel write = writes == LOCAL_ONE ? unchosen : writes;
    boolean pinned =
        write.isDcLocal() || (read.isDcLocal() && write != EACH_QUORUM && write != ALL);
    ConsistencyLevels levels =
        new ConsistencyLevels(read, write, pinned ? replication.localDataCentre() : null);
    levels.check(replication);
    return levels;
  }

  private static DefaultConsistencyLevel levelOf(DriverExecutionProfile profile) {
    return DefaultConsistencyLevel.valueOf(
        profile.getString(DefaultDriverOption.REQUEST_CONSISTENCY));
  }

  /** Refuses levels at which this client could miss a write. */
  public void check(Replication replication) {
    if (dataCentre != null && !replication.localDataCentres().equals(Set.of(dataCentre))) {
      throw new SchemaException(
          "The table has "
              + this
              + ", and this client is in "
              + replication.localDataCentre()
              + ", where it could miss writes. Connect it to that one data centre, or open the table once with QUORUM profiles and Options.replaceConsistency(true)");
    }
    int local = replication.local();
    int total = replication.total();
    int replicas = read.isDcLocal() ? local : total;
    int readers = acknowledgements(read, local, total);
    int writers = acknowledgements(write, local, total);
    if (read.isDcLocal() && !write.isDcLocal()) {
      writers = write == EACH_QUORUM ? local / 2 + 1 : writers - (total - local);
    }
    // Reads must also overlap each other, or one could miss a half-done write that another saw.
    if (readers + writers <= replicas || 2 * readers <= replicas) {
      throw new SchemaException(
          "Reads at "
              + read
              + " and writes at "
              + write
              + " do not overlap on "
              + replicas
              + " replicas, so indexes could miss entities. Use QUORUM in the execution profiles, with Options.replaceConsistency(true) if the table was opened at these levels before");
    }
  }

  private static int acknowledgements(DefaultConsistencyLevel level, int local, int total) {
    return switch (level) {
      case ONE, LOCAL_ONE -> 1;
      case TWO -> 2;
      case THREE -> 3;
      case LOCAL_QUORUM -> local / 2 + 1;
      case QUORUM, EACH_QUORUM -> total / 2 + 1;
      case ALL -> total;
      case ANY, SERIAL, LOCAL_SERIAL -> 0;
    };
  }

  /**
   * A client may wait for more replicas than the table asks, since every read still overlaps them.
   */
  public ConsistencyLevels withStrongerWritesOf(ConsistencyLevels chosen) {
    boolean stronger =
        chosen.write == ALL
            || (chosen.write == EACH_QUORUM && (write == QUORUM || write == LOCAL_QUORUM));
    return stronger ? new ConsistencyLevels(read, chosen.write, dataCentre) : this;
  }

  /**
   * The levels of writes and maintenance. Where queries are local and writers may be anywhere, a
   * writer must not act on a half-done write until its read has repaired it in every data centre.
   */
  public ConsistencyLevels forWriters() {
    return read.isDcLocal() && dataCentre == null
        ? new ConsistencyLevels(EACH_QUORUM, write, null)
        : this;
  }

  /** The levels at which a change of the catalog reaches every client, whatever levels it has. */
  public ConsistencyLevels forCatalogChanges(Replication replication) {
    return replication.spansDataCentres()
        ? new ConsistencyLevels(EACH_QUORUM, EACH_QUORUM, null)
        : this;
  }

  public ConsistencyLevel serial() {
    return read.isDcLocal() && dataCentre != null
        ? ConsistencyLevel.LOCAL_SERIAL
        : ConsistencyLevel.SERIAL;
  }

  @Override
  public String toString() {
    return "reads at "
        + read
        + " and writes at "
        + write
        + (dataCentre == null ? "" : " in data centre " + dataCentre);
  }
}
