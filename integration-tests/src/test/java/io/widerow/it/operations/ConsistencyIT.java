package io.widerow.it.operations;

import static io.widerow.query.Condition.where;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Logs;
import io.widerow.it.support.RequestRecorder;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.testkit.ChildNode;
import io.widerow.testkit.ClusterSpec;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clients in two real data centres, with one node in each. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(120)
class ConsistencyIT {
  record Account(int id, String email) {}

  private static final Index BY_EMAIL =
      Index.named("by_email").on("email").unique().dynamic().build();
  private static final String PROFILES =
      """
      profiles.local.basic.request.consistency = LOCAL_QUORUM
      profiles.global.basic.request.consistency = QUORUM
      profiles.each.basic.request.consistency = EACH_QUORUM
      """;
  private static final AtomicInteger TABLES = new AtomicInteger();
  private static final RequestRecorder westRequests = new RequestRecorder();

  @RegisterExtension
  static final TestKeyspace keyspace =
      TestKeyspace.onOwnCluster(ClusterSpec.ofNodes(1).withDatacenters(2));

  private static CqlSession east;
  private static CqlSession west;
  private final String table = "accounts" + TABLES.incrementAndGet();

  @BeforeAll
  static void connect() {
    east = keyspace.sessionBuilder(PROFILES).build();
    west =
        keyspace
            .ownCluster()
            .datacenter("datacenter2")
            .configure(westRequests.sessionBuilder(), PROFILES)
            .build();
  }

  @AfterAll
  static void disconnect() {
    east.close();
    west.close();
  }

  @BeforeEach
  void createTable() {
    keyspace.ddl("CREATE TABLE " + table + " (id int PRIMARY KEY, email text)");
  }

  private TableBuilder<Account> accounts(CqlSession session, Options.Builder options) {
    return Widerow.on(session, options.lease(Duration.ofSeconds(1)).build())
        .table(keyspace.name(), table, Account.class);
  }

  private IndexedTable<Account> open(CqlSession session, Options.Builder options) {
    return accounts(session, options).indexes(BY_EMAIL).open();
  }

  private static Options.Builder profiles(String reads, String writes) {
    return Options.builder().readProfile(reads).writeProfile(writes);
  }

  private static Set<String> levelsInTheWest(Runnable action) {
    return westRequests.during(action).stream()
        .filter(request -> !request.toString().matches("(?s).*(widerow_|FROM system).*"))
        .map(SentRequest::consistency)
        .collect(toSet());
  }

  @Test
  void byDefaultRacingClientsInTwoDataCentresMakeNoDuplicateAndMissNothing() {
    try (IndexedTable<Account> first = open(east, Options.builder());
        IndexedTable<Account> second = open(west, Options.builder())) {
      assertEachValueGetsOneHolder(first, second);
      assertThat(levelsInTheWest(() -> second.save(new Account(-1, "ana"))))
          .contains("QUORUM")
          .noneMatch(level -> level.startsWith("LOCAL"));
    }
  }

  @Test
  void withLocalQueriesAndWritesEverywhereAValueStillHasOneHolder() {
    try (IndexedTable<Account> first = open(east, profiles("local", "each"));
        IndexedTable<Account> second = open(west, profiles("local", "each"))) {
      assertEachValueGetsOneHolder(first, second);
      assertThat(westRequests.during(() -> second.save(new Account(-1, "ana"))))
          .filteredOn(request -> request.toString().contains(" IF "))
          .isNotEmpty()
          .allMatch(
              request -> request.request().getSerialConsistencyLevel() == ConsistencyLevel.SERIAL);
      second.flush();

      assertThat(levelsInTheWest(() -> second.find(where("email").is("0")).list()))
          .containsExactly("LOCAL_QUORUM");
    }
  }

  private static void assertEachValueGetsOneHolder(
      IndexedTable<Account> first, IndexedTable<Account> second) {
    for (int value = 0; value < 12; value++) {
      String email = Integer.toString(value);
      List<CompletableFuture<Boolean>> saves =
          Stream.of(
                  first.saveAsync(new Account(2 * value, email)),
                  second.saveAsync(new Account(2 * value + 1, email)))
              .map(save -> save.handle((done, failure) -> failure == null).toCompletableFuture())
              .toList();

      assertThat(saves).map(CompletableFuture::join).containsExactlyInAnyOrder(true, false);
      assertThat(first.find(where("email").is(email)).list())
          .hasSize(1)
          .isEqualTo(second.find(where("email").is(email)).list());
    }
  }

  @Test
  void everyClientUsesTheLevelsOfTheFirstWhateverItsProfiles() {
    open(east, profiles("global", "global")).close();

    try (IndexedTable<Account> other = open(west, profiles("local", "local"))) {
      assertThat(
              levelsInTheWest(
                  () -> {
                    other.save(new Account(1, "ana"));
                    other.maintenance().repair();
                    other.find(where("email").is("ana")).list();
                  }))
          .containsExactly("QUORUM");
    }
  }

  @Test
  void localLevelsRefuseASecondDataCentreUntilTheyAreReplaced() {
    try (IndexedTable<Account> local = open(east, profiles("local", "local"))) {
      local.save(new Account(1, "ana"));
      assertThatThrownBy(() -> open(west, profiles("local", "local")))
          .isInstanceOf(SchemaException.class)
          .hasMessageContainingAll("datacenter1", "datacenter2", "replaceConsistency");
      assertThatThrownBy(() -> accounts(west, Options.builder()).openReadOnly())
          .isInstanceOf(SchemaException.class);

      try (IndexedTable<Account> global = open(west, Options.builder().replaceConsistency(true))) {
        assertThatThrownBy(() -> local.save(new Account(2, "bob")))
            .hasMessageContaining("open it again");
        assertThat(global.find(where("email").is("ana")).list())
            .containsExactly(new Account(1, "ana"));
      }
    }
  }

  @Test
  void wideRowsStoreTheirLevelsToo() {
    Widerow.on(east, profiles("local", "local").build())
        .wideRows(keyspace.name(), "groups")
        .openGroups(String.class);

    assertThatThrownBy(
            () -> Widerow.on(west).wideRows(keyspace.name(), "groups").openGroups(String.class))
        .hasMessageContaining("datacenter1");
  }

  /** Last, since the cluster does not survive it. */
  @Test
  @Order(Integer.MAX_VALUE)
  void closeGivesUpAndSaysSoWhenTheClusterStopsAnswering() {
    IndexedTable<Account> accounts = open(east, Options.builder());
    List<CompletableFuture<Void>> writes =
        IntStream.range(0, 20_000)
            .mapToObj(id -> accounts.saveAsync(new Account(id, "user " + id)).toCompletableFuture())
            .toList();
    keyspace.ownCluster().nodes().forEach(ChildNode::pause);
    try {
      assertThat(Logs.warningsDuring(accounts::close))
          .anyMatch(line -> line.contains("writes unanswered") && line.contains("repair"));
    } finally {
      keyspace.ownCluster().nodes().forEach(ChildNode::kill);
    }
    Eventually.holds("every answer", () -> writes.stream().allMatch(CompletableFuture::isDone));
  }
}
