package io.widerow.it.ranges;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.ranges.Jobs.Job;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Description;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An index that names no layout keeps its partitions small, whatever its keys are like. */
class RangeSizesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  enum Keys {
    RANDOM,
    RISING,
    ONE_VALUE;

    long of(long id) {
      return switch (this) {
        case RANDOM -> Hashing.murmur3_128().hashLong(id).asLong();
        case RISING -> 1_800_000_000_000L + 7 * id;

        case ONE_VALUE -> 42;
      };
    }
  }

  @AutoClose private final Jobs jobs = new Jobs(keyspace);

  @ParameterizedTest
  @EnumSource
  void noPartitionStaysOversized(Keys keys) {
    fillAndCheck(keys, 2000, jobs.options(400));
  }

  @Tag("soak")
  @ParameterizedTest
  @EnumSource
  void withDefaultOptionsNoPartitionStaysOversized(Keys keys) {
    fillAndCheck(
        keys, Long.getLong("widerow.rangeRows", 3_000_000), Options.builder().listener(jobs));
  }

  private void fillAndCheck(Keys keys, long rows, Options.Builder options) {
    IndexedTable<Job> table = jobs.open(options, Index.named("by_created").on("created").build());

    table.saveAll(LongStream.range(0, rows).mapToObj(id -> new Job(id, "", keys.of(id), "")));

    Description.Sized size = Jobs.awaitBalanced(table, rows);
    System.out.printf(
        "%s: %d rows in %d partitions, the largest %d; %d moves copied %d%n",
        keys,
        rows,
        size.partitions(),
        size.largest().get(0).rows(),
        jobs.moves.get(),
        jobs.rowsCopied.get());
    assertThat(size.largest().get(0).rows())
        .isLessThanOrEqualTo(options.build().maxPartitionRows());
    assertThat(jobs.storedRows("by_created")).as("stored rows, in old ranges too").isEqualTo(rows);
    assertThat(jobs.rowsCopied.get()).isBetween(1L, 2 * rows);
    assertThat(table.find(where("created").is(keys.of(rows / 2))).first()).isPresent();
  }
}
