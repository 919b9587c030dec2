package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The claims table, which only conditional writes and serial reads touch. */
final class Claims {
  // A failed condition returns only the columns that it tests. The tests of first_hash and
  // stored_write always hold, and are there so that those columns are returned too.
  private static final String IF_EXPECTED =
      " WHERE value_hash = ? IF claim_token = ? AND committed = ? AND first_hash != 0x AND"
          + " stored_write != 0x";

  private final Requests requests;
  private final String table;

  Claims(Requests requests, String table) {
    this.requests = requests;
    this.table = requests.qualified(table);
  }

  CompletableFuture<Optional<Claim>> swap(
      Bytes value, @Nullable Claim expected, @Nullable Claim replacement) {
    Call call;
    if (expected == null) {
      Claim claim = requireNonNull(replacement);
      call =
          requests.call(
              "INSERT INTO "
                  + table
                  + " (value_hash, claim_token, committed, first_hash) VALUES (?, ?, false, ?) IF"
                  + " NOT EXISTS USING TTL 0",
              value,
              claim.token(),
              claim.first());
    } else if (replacement == null) {
      call =
          requests.call(
              "DELETE FROM " + table + IF_EXPECTED,
              value,
              expected.token(),
              expected.isCommitted());
    } else {
      call =
          requests.call(
              "UPDATE "
                  + table
                  + " USING TTL 0 SET committed = true, stored_write = ?"
                  + IF_EXPECTED,
              replacement.write(),
              value,
              expected.token(),
              expected.isCommitted());
    }
    return requests
        .write(Request.CLAIM, List.of(call))
        .thenApply(
            result -> result.wasApplied() ? Optional.ofNullable(expected) : parse(result.one()));
  }

  CompletableFuture<Optional<Claim>> read(Bytes value) {
    return requests
        .read(
            Request.CLAIM,
            requests.call(
                "SELECT claim_token, first_hash, stored_write FROM "
                    + table
                    + " WHERE value_hash = ?",
                value))
        .thenApply(rows -> parse(rows.isEmpty() ? null : rows.get(0)));
  }

  private static Optional<Claim> parse(@Nullable Row row) {
    if (row == null
        || !row.getColumnDefinitions().contains("claim_token")
        || row.isNull("claim_token")) {
      return Optional.empty();
    }
    Bytes write =
        row.isNull("stored_write") ? null : Call.bytes(row, row.firstIndexOf("stored_write"));
    return Optional.of(
        new Claim(
            requireNonNull(row.getUuid("claim_token")),
            Call.bytes(row, row.firstIndexOf("first_hash")),
            write));
  }
}
