package io.widerow.it.schema;

import static io.widerow.it.schema.Subject.assertOutOfUse;
import static io.widerow.it.schema.Subject.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.UdtValue;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Columns and types change under an open table. */
class ColumnChangesIT {
  private static final String CREATE =
      "CREATE TABLE $ (id int PRIMARY KEY, city text, name text, note text, zip int)";
  private static final Index BY_CITY = Index.named("by_city").on("city").coveringAll().build();
  private static final Index BY_NAME = Index.named("by_name").on("name").dynamic().build();
  private static final Condition IN_OSLO = where("city").is("Oslo");
  private static final Map<String, Object> ANA =
      Map.of("id", 1, "city", "Oslo", "name", "Ana", "note", "old", "zip", 150);

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Subject subject = new Subject(keyspace);

  record Place(int id, String city) {}

  private IndexedTable<Map<String, Object>> withAna(Index... indexes) {
    subject.cql(CREATE);
    var table = subject.open(indexes);
    table.save(ANA);
    table.flush();
    return table;
  }

  @Test
  void runningAndNewClientsCarryOnAfterACoveredColumnIsDropped() {
    var running = withAna(BY_CITY);
    subject.cql("ALTER TABLE $ DROP note");

    running.save(Map.of("id", 2, "city", "Oslo", "zip", 151));
    running.flush();
    for (var client : List.of(running, subject.open(BY_CITY))) {
      assertThat(client.find(IN_OSLO).list())
          .containsExactly(client.get(1).orElseThrow(), client.get(2).orElseThrow())
          .allSatisfy(row -> assertThat(row).containsOnlyKeys("id", "city", "name", "zip"));
      assertThat(client.find(IN_OSLO).explain().indexOnly()).isTrue();
    }
    running.maintenance().repair();
    assertThat(running.maintenance().verify().isClean()).isTrue();
    running.maintenance().drop("by_city");
    assertThat(running.maintenance().list()).isEmpty();
  }

  @Test
  void aColumnThatIsAddedAgainIsNullEvenIfNoClientSawTheGap() {
    withAna(BY_CITY).close();
    subject.cql("ALTER TABLE $ DROP note", "ALTER TABLE $ ADD note text");

    var table = subject.open(BY_CITY);
    assertThat(table.find(IN_OSLO).first().orElseThrow()).containsEntry("note", null);
    table.update(1).set("note", "new").execute();
    assertThat(table.find(IN_OSLO).first().orElseThrow()).containsEntry("note", "new");
  }

  @Test
  void anIndexOfFormat1StopsCoveringAColumnThatWasEverDropped() {
    withAna(BY_CITY).close();
    String where = " WHERE table_name = '" + subject.name + "'";
    Row entry =
        keyspace.session().execute("SELECT index_id, details FROM widerow_catalog" + where).one();
    keyspace
        .session()
        .execute(
            "UPDATE widerow_catalog SET details = ?" + where + " AND index_id = ?",
            entry.getString(1).replaceFirst(",\"baseline\".*", "}"),
            entry.getLong(0));
    subject.cql("ALTER TABLE $ DROP note", "ALTER TABLE $ ADD note text");

    assertThat(entry.getString(1)).contains("baseline");
    assertThat(subject.open(BY_CITY).find(IN_OSLO).first().orElseThrow())
        .containsEntry("note", null)
        .containsEntry("name", "Ana");
  }

  @Test
  void anEntityThatVanishesWithADroppedColumnIsNotFound() {
    subject.cql(CREATE);
    var table = subject.open(Index.named("by_id").on("id").coveringAll().build());
    table.update(1).set("note", "all that it has").execute();
    table.flush();
    subject.cql("ALTER TABLE $ DROP note");

    assertOutOfUse(table, where("id").atLeast(0), "by_id", "note");
    table.maintenance().build("by_id");
    assertThat(ids(table, where("id").atLeast(0))).isEmpty();
  }

  @Test
  void droppingAKeyColumnPutsOnlyItsIndexOutOfUse() {
    Index byZip = Index.named("by_zip").on("zip").build();
    var running = withAna(byZip, BY_NAME);
    subject.cql("ALTER TABLE $ DROP zip");

    running.save(Map.of("id", 2, "name", "Ana"));
    var fresh = subject.open(byZip, BY_NAME);
    for (var client : List.of(running, fresh)) {
      assertOutOfUse(client, where("zip").is(150), "by_zip", "zip");
      assertThat(ids(client, where("name").is("Ana"))).containsExactly(1, 2);
    }
    fresh.maintenance().drop("by_zip");
    assertThat(running.maintenance().list()).hasSize(1);
  }

  @Test
  void aUniqueIndexWhoseColumnCameBackTakesNoValueUntilItIsRebuilt() {
    var table = withAna(Index.named("login").on("name").unique().build());
    subject.cql("ALTER TABLE $ DROP name", "ALTER TABLE $ ADD name text");

    assertOutOfUse(table, where("name").is("Ana"), "login", "name");
    table.update(1).set("zip", 1).execute();
    assertThatThrownBy(() -> table.update(2).set("name", "Ana").execute())
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("build(\"login\")");
    table.maintenance().build("login");
    table.update(2).set("name", "Ana").execute();
    assertThat(ids(table, where("name").is("Ana"))).containsExactly(2);
  }

  @Test
  void mapsFollowColumnsBeforeTheirDriverHasHeardOfThem() {
    withAna(BY_CITY, BY_NAME).close();
    try (CqlSession slow =
        keyspace
            .cluster()
            .sessionBuilder()
            .withConfigLoader(
                DriverConfigLoader.fromString(
                    """
                    datastax-java-driver {
                      basic.request.timeout = 30 seconds
                      basic.load-balancing-policy.class = DcInferringLoadBalancingPolicy
                      advanced.control-connection.timeout = 30 seconds
                      advanced.metadata.schema.debouncer { window = 1 hour, max-events = 1000 }
                      advanced.netty.io-group.shutdown.quiet-period = 0
                      advanced.netty.admin-group.shutdown.quiet-period = 0
                    }"""))
            .build()) {
      var table = subject.open(slow, Options.defaults());
      assertThat(table.get(1)).contains(ANA);

      subject.cql("ALTER TABLE $ DROP note");
      assertThat(table.get(1).orElseThrow().get("note")).isNull();
      subject.cql("ALTER TABLE $ DROP zip");
      table.update(1).set("city", "Bergen").execute();
      subject.cql("ALTER TABLE $ ADD age int");
      table.save(Map.of("id", 1, "age", 30));
      subject.cql("ALTER TABLE $ RENAME id TO nr");
      table.update(1).set("name", "Bo").execute();

      assertThat(table.find(where("city").is("Bergen")).list())
          .containsExactly(Map.of("nr", 1, "city", "Bergen", "name", "Bo", "age", 30));
      table.close();
    }
  }

  @Test
  void mapsFollowTheFieldsOfAType() {
    subject.cql(
        "CREATE TYPE $_address (street text, zip int)",
        "CREATE TABLE $ (id int PRIMARY KEY, city text, home frozen<$_address>)");
    var table =
        subject.open(
            BY_CITY,
            Index.named("by_zip").on("home.zip").dynamic().build(),
            Index.named("by_home").on("home").dynamic().build());
    Map<String, Object> home = Map.of("street", "A", "zip", 1);
    table.save(Map.of("id", 1, "city", "Oslo", "home", home));

    subject.cql("ALTER TYPE $_address ADD floor int", "ALTER TYPE $_address RENAME street TO road");
    table.save(Map.of("id", 2, "city", "Oslo", "home", Map.of("road", "B", "zip", 1, "floor", 3)));
    assertThat(table.find(IN_OSLO).list())
        .map(row -> ((UdtValue) row.get("home")).getFormattedContents())
        .containsExactly("{road:'A',zip:1,floor:NULL}", "{road:'B',zip:1,floor:3}");
    assertThat(ids(table, where("home.zip").is(1))).containsExactly(1, 2);
    Condition atHome = where("home").is(Map.of("road", "A", "zip", 1));
    assertOutOfUse(table, atHome, "by_home", "home");
    table.maintenance().build("by_home");
    assertThat(ids(table, atHome)).containsExactly(1);

    subject.cql(
        "ALTER TYPE $_address RENAME zip TO code", "ALTER TYPE $_address RENAME floor TO zip");
    assertOutOfUse(table, where("home.zip").is(3), "by_zip", "home.zip");
  }

  @Test
  void aRenamedKeyColumnStopsOnlyTheIndexesThatNameItEvenIfItIsRenamedBack() {
    subject.cql(CREATE);
    Index byId = Index.named("by_id").on("id").dynamic().build();
    var places = subject.open(keyspace.session(), Subject.SHORT_LEASE, Place.class, BY_CITY, byId);
    places.save(new Place(1, "Oslo"));
    subject.cql("ALTER TABLE $ RENAME id TO nr");

    places.save(new Place(2, "Oslo"));
    places.delete(1);
    assertThat(places.find(IN_OSLO).list()).containsExactly(new Place(2, "Oslo"));
    assertThat(subject.open().find(IN_OSLO).first().orElseThrow()).containsEntry("nr", 2);

    subject.cql("ALTER TABLE $ RENAME nr TO id");
    assertOutOfUse(places, where("id").atLeast(0), "by_id", "id");
  }

  @Test
  void aRecordWhoseColumnIsDroppedSaysSo() {
    subject.cql(CREATE);
    var places = subject.open(keyspace.session(), Subject.SHORT_LEASE, Place.class, BY_NAME);
    subject.cql("ALTER TABLE $ DROP city");

    assertThatThrownBy(() -> places.get(1))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("Place.city");
    places.maintenance().drop("by_name");
  }

  @Test
  void replacingWithTheSameDefinitionCoversAnAddedColumn() {
    var table = withAna(BY_CITY);
    subject.cql("ALTER TABLE $ ADD age int");
    table.update(1).set("age", 30).execute();

    table.maintenance().replace(BY_CITY);
    table.maintenance().replace(BY_CITY);

    assertThat(table.maintenance().list()).singleElement().matches(info -> info.version() == 2);
    assertThat(table.find(IN_OSLO).explain().indexOnly()).isTrue();
    assertThat(table.find(IN_OSLO).first().orElseThrow()).containsEntry("age", 30);
  }

  @Test
  void aReplacementThatWouldNotServeTheOldQueriesNeedsANewName() {
    var table = withAna(BY_CITY);

    for (Index.Builder other :
        List.of(
            Index.named("by_city").on("zip", "city"),
            Index.named("by_city").partitionBy("city"),
            Index.named("by_city").on("city").onlyWhere(where("zip").is(1)))) {
      assertThatThrownBy(() -> table.maintenance().replace(other.build()))
          .isInstanceOf(SchemaException.class)
          .hasMessageContaining("new name");
    }
    assertThat(ids(table, IN_OSLO)).containsExactly(1);
  }
}
