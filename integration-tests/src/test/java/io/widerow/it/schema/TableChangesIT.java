package io.widerow.it.schema;

import static io.widerow.index.KeyPart.text;
import static io.widerow.it.schema.Subject.assertOutOfUse;
import static io.widerow.it.schema.Subject.awaitRefusal;
import static io.widerow.it.schema.Subject.ids;
import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WiderowException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole tables, Widerow's own too, are truncated, dropped or given other options. */
class TableChangesIT {
  private static final String CREATE = "CREATE TABLE $ (id int PRIMARY KEY, city text, name text)";
  private static final Index BY_CITY = Index.named("by_city").on("city").coveringAll().build();
  private static final Index BY_NAME = Index.named("by_name").on("name").dynamic().build();
  private static final Condition IN_OSLO = where("city").is("Oslo");
  private static final Condition ANA = where("name").is("Ana");

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Subject subject = new Subject(keyspace);

  private static Map<String, Object> ana(Object id) {
    return Map.of("id", id, "city", "Oslo", "name", "Ana");
  }

  private IndexedTable<Map<String, Object>> withAna() {
    subject.cql(CREATE);
    var table = subject.open(BY_CITY, BY_NAME);
    table.save(ana(1));
    table.flush();
    return table;
  }

  @Test
  void afterAPlainTruncateACoveringIndexIsOutOfUseUntilItIsRebuilt() {
    var table = withAna();
    subject.cql("TRUNCATE $");

    awaitRefusal(table, IN_OSLO);
    table.save(ana(2));
    assertOutOfUse(table, IN_OSLO, "by_city", "truncated");
    assertThat(ids(table, ANA)).containsExactly(2);
    table.maintenance().build("by_city");
    assertThat(ids(table, IN_OSLO)).containsExactly(2);
  }

  @Test
  void aFilterDoesNotChangeItsMeaningWhenItsIndexIsOutOfUse() {
    subject.cql(CREATE);
    var table =
        subject.open(
            BY_NAME, Index.named("by_city").on(text("city").ignoreCase()).coveringAll().build());
    subject.cql("TRUNCATE $");
    awaitRefusal(table, IN_OSLO);
    table.save(ana(1));

    assertOutOfUse(table, ANA.and(where("city").is("OSLO")), "by_city", "truncated");
  }

  @Test
  void truncateEmptiesTheTableAndItsIndexesBesideAnotherWriter() {
    subject.cql(CREATE);
    var table = subject.open(BY_CITY, Index.named("login").on("name").unique().build());
    table.save(ana(-1));
    var other = subject.open();
    AtomicBoolean truncated = new AtomicBoolean();
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; !truncated.get(); i++) {
                other.save(Map.of("id", i % 50, "city", i % 7 < 3 ? "Oslo" : "Bergen"));
              }
            });

    try {
      table.truncate();
    } finally {
      truncated.set(true);
    }
    writing.join();
    other.close();
    assertThat(table.get(-1)).isEmpty();
    assertThat(ids(table, IN_OSLO))
        .isEqualTo(
            keyspace.session().execute("SELECT id, city FROM " + subject.name).all().stream()
                .filter(row -> "Oslo".equals(row.getString(1)))
                .map(row -> row.getInt(0))
                .sorted()
                .toList());

    table.truncate();
    for (String suffix : List.of("", "_idx_by_city", "_idx_login", "_index_entries")) {
      assertThat(keyspace.session().execute("SELECT * FROM " + subject.name + suffix)).isEmpty();
    }
    table.save(ana(2));
    assertThat(ids(table, ANA)).containsExactly(2);
    assertThat(table.maintenance().list()).hasSize(2);
  }

  @Test
  void aDroppedTableRefusesQueriesAndItsIndexesCanBeDropped() {
    var table = withAna();
    subject.cql("DROP TABLE $");

    assertOutOfUse(table, IN_OSLO, "by_city", "dropped");
    assertThatThrownBy(() -> table.save(ana(2))).hasMessageContaining("not exist");
    table.maintenance().drop("by_city");
    assertThat(table.maintenance().list()).hasSize(1);
  }

  @Test
  void aTableThatIsCreatedAgainStartsAfreshEvenWithAnotherKey() {
    var running = withAna();
    subject.cql(
        "DROP TABLE $",
        "CREATE TABLE $ (id text, city text, name text, PRIMARY KEY ((id, city), name))");

    assertOutOfUse(running, IN_OSLO, "by_city", "dropped");
    var fresh = subject.open(BY_CITY, BY_NAME);
    running.save(ana("a"));
    fresh.save(ana("b"));
    assertThat(ids(fresh, IN_OSLO)).containsExactly("a", "b");
    assertThat(ids(fresh, ANA)).containsExactly("a", "b");
    running.flush();
    fresh.flush();
    assertThat(fresh.maintenance().repair().isClean()).isTrue();
    assertThat(fresh.maintenance().unfinishedDrops()).isEmpty();
  }

  @Test
  void aTableThatIsCreatedAgainGetsTheReplacementOfTheDeclaredIndex() {
    subject.cql(CREATE);
    try (var table = subject.open(BY_NAME)) {
      table.maintenance().replace(Index.named("by_name").on("name").unique().dynamic().build());
    }
    subject.cql("DROP TABLE $", CREATE);

    var table = subject.open(BY_NAME);
    table.save(ana(1));
    assertThatThrownBy(() -> table.save(ana(2))).isInstanceOf(UniqueViolationException.class);
  }

  @Test
  void repairErasesWhatIndexesThatAreOutOfUseStillHold() {
    subject.cql(CREATE);
    var table = subject.open(BY_CITY, BY_NAME, Index.named("other").on("city").dynamic().build());
    table.save(Map.of("id", 1, "city", "Oslo", "name", "Secret"));
    table.flush();
    subject.cql("TRUNCATE $", "ALTER TABLE $ DROP name");
    table.save(Map.of("id", 2, "city", "Oslo"));
    table.flush();

    table.maintenance().repair();

    for (String suffix : List.of("_idx", "_idx_by_city", "_index_entries")) {
      assertThat(keyspace.session().execute("SELECT JSON * FROM " + subject.name + suffix))
          .extracting(row -> row.getString(0))
          .as(suffix)
          .noneMatch(row -> row.contains(HexFormat.of().formatHex("Secret".getBytes(UTF_8))));
    }
    assertOutOfUse(table, ANA, "by_name", "no column name");
    assertThat(ids(table, IN_OSLO)).containsExactly(2);
  }

  @Test
  void aReadOnlyClientMissesNothingWhileADynamicIndexIsReplaced() {
    var table = withAna();
    Options rarelyRenewing = Options.builder().lease(Duration.ofMinutes(1)).build();
    try (var reader =
        Widerow.on(keyspace.session(), rarelyRenewing)
            .table(keyspace.name(), subject.name, Map.class)
            .openReadOnly()) {
      CompletableFuture<?> replacing =
          CompletableFuture.runAsync(
              () -> table.maintenance().replace(BY_NAME.withLayout(Layout.hashed(2))));
      do {
        assertThat(reader.find(ANA).count()).isOne();
      } while (!replacing.isDone());

      replacing.join();
      assertThat(reader.find(ANA).count()).isOne();
    }
  }

  @Test
  void aDroppedKeyspaceIsNamedAsTheCause() {
    String other = keyspace.name() + "_gone";
    keyspace.cluster().createKeyspace(keyspace.session(), other);
    subject.cql(CREATE.replace("$", other + ".t"));
    try (var table =
        Widerow.on(keyspace.session()).table(other, "t", Map.class).indexes(BY_CITY).open()) {
      table.save(ana(1));
      table.flush();
      subject.cql("DROP KEYSPACE " + other);

      assertThatThrownBy(() -> table.find(IN_OSLO).list())
          .isInstanceOf(WiderowException.class)
          .hasMessageContaining("not exist");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TRUNCATE $_idx_by_city | truncated",
        "DROP TABLE $_idx_by_city | dropped",
        "ALTER TABLE $_idx_by_city DROP confirmed | altered",
        "ALTER TABLE $_idx_by_city RENAME key TO other | altered",
        "TRUNCATE $_index_entries | truncated",
        "DROP TABLE $_index_entries | dropped"
      })
  void aDamagedHelperTableStopsItsIndexesAndNoWrite(String damage, String reason) {
    var table = withAna();
    subject.cql(damage);

    awaitRefusal(table, IN_OSLO);
    table.save(ana(2));
    assertOutOfUse(subject.open(), IN_OSLO, "by_city", reason);
    table.maintenance().build("by_city");
    assertThat(ids(table, IN_OSLO)).containsExactly(1, 2);
  }

  @Test
  void indexesAreListedAndDroppedThoughTheirSharedTablesAreDamaged() {
    withAna().close();
    subject.cql("ALTER TABLE $_index_entries DROP value", "ALTER TABLE $_idx DROP version");

    var table = subject.open(BY_CITY, BY_NAME);
    assertOutOfUse(table, ANA, "by_name", "altered");
    table.maintenance().drop("by_name");
    assertThatThrownBy(() -> table.maintenance().build("by_city"))
        .hasMessageContainingAll("_index_entries", "drop it");
    subject.cql("DROP TABLE $_index_entries");
    table.maintenance().build("by_city");
    assertThat(ids(table, IN_OSLO)).containsExactly(1);
  }

  @Test
  void harmlessChangesToHelperTablesStopNothing() {
    var table = withAna();
    subject.cql(
        "ALTER TABLE $_idx_by_city ADD extra int",
        "ALTER TABLE $_index_entries WITH comment = 'tuned' AND gc_grace_seconds = 86400");

    table.save(ana(2));
    assertThat(ids(subject.open(BY_CITY), IN_OSLO)).containsExactly(1, 2);
  }

  @Test
  void buildNewIndexesRebuildsThoseThatFitTheTableAgain() {
    withAna().close();
    subject.cql("TRUNCATE $_idx_by_city", "ALTER TABLE $ DROP name");

    try (var table =
        Widerow.on(keyspace.session())
            .table(keyspace.name(), subject.name, Map.class)
            .indexes(BY_CITY, BY_NAME)
            .buildNewIndexes()
            .open()) {
      assertThat(table.find(IN_OSLO).count()).isOne();
      assertOutOfUse(table, ANA, "by_name", "no column name");
    }
  }

  @Test
  void openingTheTableBringsBackTheTablesThatHoldNothingLasting() {
    subject.cql(CREATE);
    var running = subject.open(Index.named("login").on("name").unique().dynamic().build());
    running.save(ana(1));
    subject.cql("DROP TABLE $_index_claims", "DROP TABLE widerow_state");

    assertThatThrownBy(() -> running.save(ana(2))).hasMessageContaining("not exist");
    subject.open();
    assertThatThrownBy(() -> running.save(ana(2))).isInstanceOf(UniqueViolationException.class);
  }

  @Test
  void aLostCatalogStopsWritersUntilTheTableIsOpenedAgain() {
    var running = withAna();
    subject.cql("DELETE FROM widerow_catalog WHERE table_name = '$'", "ALTER TABLE $ ADD n int");

    assertThatThrownBy(() -> running.save(ana(2))).hasMessageContaining("open it again");
    var fresh = subject.open(BY_CITY);
    fresh.maintenance().build("by_city");
    running.save(ana(2));
    assertThat(ids(fresh, IN_OSLO)).containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$ | gc_grace_seconds = 0 | gc_grace_seconds = 864000",
        "$ | read_repair = 'NONE' | read_repair = 'BLOCKING'",
        "$_idx_by_city | read_repair = 'NONE' | read_repair = 'BLOCKING'"
      })
  void anOptionThatVoidsThePromisesStopsQueriesUntilItIsSetBack(
      String altered, String bad, String good) {
    var table = withAna();
    subject.cql("ALTER TABLE " + altered + " WITH " + bad);

    table.save(ana(2));
    assertOutOfUse(subject.open(), IN_OSLO, "by_city", good);
    assertThatThrownBy(() -> subject.open(BY_CITY))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining(good);
    subject.cql("ALTER TABLE " + altered + " WITH " + good);
    assertThat(ids(table, IN_OSLO)).containsExactly(1, 2);
  }
}
