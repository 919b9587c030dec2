package io.widerow.internal.cql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.testkit.CassandraExtension;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TableWaitIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  @Test
  void aTableThatANodeStillLacksIsWaitedFor() throws Exception {
    TableWait wait =
        new TableWait(
            cassandra.session(), Environment.system(Clock.systemUTC()), cassandra.keyspace());
    CompletableFuture<Void> arrived =
        CompletableFuture.runAsync(() -> wait.await(Stream.of("late")), Futures.THREADS);
    assertThatThrownBy(() -> arrived.get(300, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);

    cassandra.ddl("CREATE TABLE late (id int PRIMARY KEY)");
    arrived.get();
  }
}
