package io.widerow.internal.cql;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.EACH_QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_ONE;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_SERIAL;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.ONE;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.SERIAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import io.widerow.error.SchemaException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsistencyLevelsTest {
  private static final Replication ONE_DATA_CENTRE =
      new Replication(Map.of("east", 3), Set.of("east"));
  private static final Replication EAST = twoDataCentres("east");
  private static final Replication WEST = twoDataCentres("west");

  private static Replication twoDataCentres(String... local) {
    return new Replication(Map.of("east", 3, "west", 3), Set.of(local));
  }

  @Test
  void profilesThatChooseNothingGetQuorumAndMayRunAnywhere() {
    ConsistencyLevels levels = ConsistencyLevels.choose(LOCAL_ONE, LOCAL_ONE, EAST);

    assertThat(levels).isEqualTo(new ConsistencyLevels(QUORUM, QUORUM, null));
    assertThat(levels.serial()).isEqualTo(SERIAL);
    assertThatCode(() -> levels.check(WEST)).doesNotThrowAnyException();
  }

  @Test
  void aLocalLevelInEitherProfileTiesTheTableToOneDataCentre() {
    ConsistencyLevels levels = ConsistencyLevels.choose(LOCAL_QUORUM, LOCAL_ONE, EAST);

    assertThat(levels)
        .isEqualTo(new ConsistencyLevels(LOCAL_QUORUM, LOCAL_QUORUM, "east"))
        .isEqualTo(ConsistencyLevels.choose(LOCAL_ONE, LOCAL_QUORUM, EAST));
    assertThat(levels.serial()).isEqualTo(LOCAL_SERIAL);
    assertThatThrownBy(() -> levels.check(WEST)).hasMessageContainingAll("east", "west");
  }

  @Test
  void aClientWithCoordinatorsInTwoDataCentresCannotUseLocalLevels() {
    assertThatThrownBy(
            () ->
                ConsistencyLevels.choose(
                    LOCAL_QUORUM, LOCAL_QUORUM, twoDataCentres("east", "west")))
        .isInstanceOf(SchemaException.class);
  }

  @Test
  void withLocalQueriesAndWritesEverywhereWritersReadAndClaimEverywhere() {
    ConsistencyLevels levels = ConsistencyLevels.choose(LOCAL_QUORUM, EACH_QUORUM, EAST);

    assertThat(levels.dataCentre()).isNull();
    assertThat(levels.forWriters())
        .isEqualTo(new ConsistencyLevels(EACH_QUORUM, EACH_QUORUM, null));
    assertThat(levels.serial()).isEqualTo(SERIAL);
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL_QUORUM, ONE",
    "ONE, ALL",
    "LOCAL_QUORUM, QUORUM",
    "QUORUM, LOCAL_QUORUM",
    "QUORUM, ANY",
    "SERIAL, QUORUM"
  })
  void levelsThatMayNotOverlapAreRefused(
      DefaultConsistencyLevel read, DefaultConsistencyLevel write) {
    assertThatThrownBy(() -> ConsistencyLevels.choose(read, write, EAST))
        .hasMessageContaining("do not overlap");
  }

  @Test
  void storedLevelsAreRefusedOnceTheKeyspaceHasOutgrownThem() {
    ConsistencyLevels levels =
        ConsistencyLevels.choose(ONE, ONE, new Replication(Map.of("east", 1), Set.of("east")));

    assertThatThrownBy(() -> levels.check(ONE_DATA_CENTRE))
        .hasMessageContaining("replaceConsistency");
  }

  @Test
  void aClientMayWriteAtAStrongerLevelThanTheStoredOneButNotAWeakerOne() {
    ConsistencyLevels quorum = new ConsistencyLevels(QUORUM, QUORUM, null);
    ConsistencyLevels each = new ConsistencyLevels(QUORUM, EACH_QUORUM, null);

    assertThat(quorum.withStrongerWritesOf(each)).isEqualTo(each);
    assertThat(each.withStrongerWritesOf(quorum)).isEqualTo(each);
  }

  @Test
  void aChangeOfTheCatalogReachesEveryDataCentre() {
    ConsistencyLevels local = ConsistencyLevels.choose(LOCAL_QUORUM, LOCAL_QUORUM, EAST);

    assertThat(local.forCatalogChanges(EAST).write()).isEqualTo(EACH_QUORUM);
    assertThat(local.forCatalogChanges(ONE_DATA_CENTRE)).isEqualTo(local);
  }
}
