package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.widerow.IndexedTable;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Mistakes get an error that names the cause and quotes no value, and nothing is sent. */
class BadInputIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final String SECRET = "s3cret";

  @Test
  void badWritesAndQueriesAreRefusedBeforeAnyRequest() {
    tables.create(User.COLUMNS + ", tags set<text>, at timestamp, code ascii");
    IndexedTable<User> users = tables.open(User.class, User.BY_NAME, User.COVERING);
    Find<User> find = users.find(where("name").is(SECRET));

    assertRefused("no column nmae", () -> users.update(1).set("nmae", SECRET).execute());
    assertRefused("age is int", () -> users.update(1).set("age", SECRET).execute());
    assertRefused("not a whole number", () -> users.update(1).set("age", 6.5).execute());
    assertRefused("out of range", () -> users.update(1).set("age", Long.MAX_VALUE).execute());
    assertRefused("name is text", () -> users.update(1).set("name", 5).execute());
    assertRefused("name is text", () -> users.update(1).set("name", SECRET + "\ud83d").execute());
    assertRefused("code is ascii", () -> users.update(1).set("code", SECRET + "é").execute());
    assertRefused("at is timestamp", () -> users.update(1).set("at", SECRET).execute());
    assertRefused("primary key", () -> users.update(1).set("id", 2).execute());
    assertRefused("sets no column", () -> users.update(1).execute());
    assertRefused("changed again", () -> users.update(1).set("age", 1).set("age", 2).execute());
    assertRefused(
        "not a non-frozen collection", () -> users.update(1).add("name", SECRET).execute());
    assertRefused("not a map", () -> users.update(1).put("tags", SECRET, SECRET).execute());
    assertRefused("cannot hold null", () -> users.update(1).add("tags", SECRET, null).execute());
    assertRefused("limit", () -> users.update(1).set("note", SECRET.repeat(2 << 20)).execute());
    assertRefused("2 values were given", () -> users.delete(1, 2));
    assertRefused("null or missing", () -> users.delete(new Object[] {null}));
    assertRefused("whole partition key", users::deletePartition);
    assertRefused("TTL", () -> users.withTtl(Duration.ofSeconds(-1)));
    assertRefused("microseconds", () -> users.withTimestamp(System.currentTimeMillis()).delete(1));
    assertRefused("no column nmae", () -> users.find(where("nmae").is(SECRET)).list());
    assertRefused("age is int", () -> users.find(where("age").is(SECRET)).list());
    assertRefused("text or bytes", () -> users.find(where("age").startsWith(1)).list());
    assertRefused(
        "longer than any key", () -> users.find(where("name").is(SECRET.repeat(20_000))).list());
    assertRefused("from 1 to", () -> find.page(0, null));
    assertRefused("no column nmae", () -> find.select("nmae"));
  }

  @Test
  void blockingOnADriverThreadThrowsInsteadOfDeadlocking() {
    IndexedTable<User> users = tables.users(User.BY_NAME);
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();

    ((com.datastax.oss.driver.internal.core.context.InternalDriverContext)
            keyspace.session().getContext())
        .getNettyOptions()
        .ioEventLoopGroup()
        .execute(() -> outcome.complete(catchThrowable(() -> users.save(User.in(1, "Oslo")))));

    assertThat(outcome.join())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("driver thread");
    assertThat(users.get(1)).isEmpty();
    assertThat(users.getAsync("not a number")).isCompletedExceptionally();
    assertThat(
            users
                .find(where("age").is(1))
                .listAsync()
                .handle((found, failure) -> failure.getCause())
                .toCompletableFuture()
                .join())
        .isInstanceOf(NoIndexException.class);
  }

  private void assertRefused(String cause, Runnable mistake) {
    List<SentRequest> sent =
        tables.requestsOf(
            () ->
                assertThatThrownBy(mistake::run, "%s", cause)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining(SECRET));
    assertThat(sent).as(cause).isEmpty();
  }
}
