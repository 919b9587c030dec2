package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import io.widerow.error.SchemaException;

/** The consistency levels for one keyspace, checked to be ones under which the promises hold. */
record ConsistencyLevels(ConsistencyLevel read, ConsistencyLevel write) {
  /**
   * @param local the replicas in the client's data centre
   * @param total the replicas everywhere
   */
  static ConsistencyLevels choose(
      DriverExecutionProfile reads, DriverExecutionProfile writes, int local, int total) {
    ConsistencyLevels levels = new ConsistencyLevels(levelOf(reads), levelOf(writes));
    boolean locally = levels.read.isDcLocal();
    int replicas = locally ? local : total;
    int read = acknowledgements(levels.read, local, total);
    int written = acknowledgements(levels.write, local, total);
    if (locally && !levels.write.isDcLocal()) {
      written =
          levels.write == ConsistencyLevel.EACH_QUORUM ? local / 2 + 1 : written - (total - local);
    }
    // Reads must also overlap each other, or one could unsee a half-done write that another acted
    // on.
    if (read + written <= replicas || 2 * read <= replicas) {
      throw new SchemaException(
          "Reads at "
              + levels.read
              + " and writes at "
              + levels.write
              + " do not overlap on "
              + replicas
              + " replicas, so indexes could miss entities; use LOCAL_QUORUM or QUORUM in the"
              + " execution profiles");
    }
    return levels;
  }

  /** LOCAL_ONE is what the driver gives a profile that chooses no level. */
  private static ConsistencyLevel levelOf(DriverExecutionProfile profile) {
    ConsistencyLevel level =
        DefaultConsistencyLevel.valueOf(profile.getString(DefaultDriverOption.REQUEST_CONSISTENCY));
    return level == ConsistencyLevel.LOCAL_ONE ? ConsistencyLevel.LOCAL_QUORUM : level;
  }

  private static int acknowledgements(ConsistencyLevel level, int local, int total) {
    return switch ((DefaultConsistencyLevel) level) {
      case ONE, LOCAL_ONE -> 1;
      case TWO -> 2;
      case THREE -> 3;
      case LOCAL_QUORUM -> local / 2 + 1;
      case QUORUM, EACH_QUORUM -> total / 2 + 1;
      case ALL -> total;
      case ANY, SERIAL, LOCAL_SERIAL -> 0;
    };
  }

  ConsistencyLevel serial() {
    return read.isDcLocal() ? ConsistencyLevel.LOCAL_SERIAL : ConsistencyLevel.SERIAL;
  }
}
