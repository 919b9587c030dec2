package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.testing.HelperTables;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cells and entities that expire, under both protocols at once. */
class ExpiryIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Duration TTL = Duration.ofSeconds(3);
  private static final Condition OSLO = where("city").is("Oslo");

  @Test
  void expiryIsDecidedByTheEntity() {
    IndexedTable<User> users = tables.users(shortMargin(), User.BY_NAME, User.COVERING);
    IndexedTable<User> brief = users.withTtl(TTL);
    users.saveAll(User.many(4, "Oslo"));
    brief.save(User.in(1, "Oslo"));
    users.flush();
    users.save(User.in(1, "Oslo"));
    brief.update(2).set("age", 99).execute();
    brief.update(3).set("name", "passing").execute();
    brief.update(0).set("city", "Oslo").set("name", "passing").execute();

    Eventually.holds("the cells to expire", () -> users.get(0).orElseThrow().city() == null);
    assertThat(users.find(OSLO).list())
        .containsExactly(
            new User(2, "user 2", "Oslo", null), User.in(1, "Oslo"), new User(3, null, "Oslo", 30));
    users.update(0).set("age", 31).execute();
    assertThat(ids(users.find(OSLO))).containsExactly(2, 1, 3);
    assertThat(ids(users.find(where("name").is("passing")))).isEmpty();

    awaitNothingStale(users);
    assertThat(ids(users.find(where("name").is("user 1")))).containsExactly(1);
    assertThat(ids(users.find(OSLO))).containsExactly(2, 1, 3);
  }

  @Test
  void aTablesDefaultTtlLeavesNoValueInAnyHelperTableUnlessAWriteOptsOut() {
    tables.create(User.COLUMNS, "default_time_to_live = " + TTL.toSeconds());
    Index byId = Index.named("by_id").on("id", "name").dynamic().build();
    IndexedTable<User> users =
        tables.open(shortMargin(), User.class, User.BY_NAME, User.COVERING, byId);
    users.withTtl(Duration.ZERO).save(User.in(1, "Oslo"));
    users.save(User.in(2, "Oslo"));
    users.update(3).set("city", "Oslo").set("name", "user 3").execute();
    users.flush();

    // No query runs meanwhile, so read repair plays no part.
    HelperTables helpers = tables.helpers();
    Eventually.holds(
        "the rows to expire",
        () -> helpers.indexRows().size() == 3 && helpers.recordedKeys().size() == 3);
    assertThat(ids(users.find(OSLO))).containsExactly(1);
    assertThat(ids(users.find(where("name").startsWith("user")))).containsExactly(1);
  }

  @Test
  void savesGetTheDefaultTtlThatTheTableHasNow() {
    tables.create(User.COLUMNS, "default_time_to_live = 600");
    Index unique = Index.named("one_name").on("name").unique().dynamic().build();
    IndexedTable<User> users = tables.open(User.class, unique, User.BY_CITY, User.COVERING);
    users.save(User.in(99, "Rome"));
    users.delete(99);
    users.flush();

    // Not waited for, so that the saves start before this client can know of it.
    CompletionStage<?> altered =
        keyspace
            .session()
            .executeAsync("ALTER TABLE " + tables.name() + " WITH default_time_to_live = 0");
    Eventually.holds("the server to drop the default", () -> ttlOfAPlainInsert() == 0);
    users.saveAll(User.many(50, "Oslo"));
    users.flush();
    altered.toCompletableFuture().join();

    assertThat(keyspace.session().execute("SELECT TTL(name) FROM " + tables.name()).all())
        .hasSize(51)
        .allMatch(row -> row.isNull(0));
    assertThat(
            keyspace.session().execute("SELECT TTL(version) FROM " + tables.name() + "_idx").all())
        .hasSize(150)
        .allMatch(row -> row.isNull(0));
  }

  private int ttlOfAPlainInsert() {
    keyspace.session().execute("INSERT INTO " + tables.name() + " (id, note) VALUES (-1, 'plain')");
    return keyspace
        .session()
        .execute("SELECT TTL(note) FROM " + tables.name() + " WHERE id = -1")
        .one()
        .getInt(0);
  }

  private void awaitNothingStale(IndexedTable<User> users) {
    users.flush();
    Eventually.holds("the margin to pass", () -> tables.faults().isEmpty());
  }

  private static Options.Builder shortMargin() {
    return Options.builder().ttlMargin(Duration.ofSeconds(2));
  }
}
