package io.widerow.internal.cql;

import com.google.common.collect.ImmutableMap;
import io.widerow.internal.async.Futures;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says why Cassandra refused a request, and what to do. The server's own message may quote a key or
 * a value, so it is only matched here, and stays in the exception's cause.
 */
final class ServerRefusals {
  static final String TOO_MANY_TOMBSTONES =
      "the read met more tombstones than tombstone_failure_threshold allows; compact the table, or"
          + " raise the threshold";
  static final String NO_REASON =
      "a replica failed the read, and protocol v4 does not say why; see the server's log for"
          + " tombstone_failure_threshold or another cause";
  static final String READ_TOO_LARGE =
      "the read passed the server's local_read_size, coordinator_read_size or row_index_read_size"
          + " fail threshold; ask for smaller pages, or raise the threshold to 16 MiB or more";

  private static final Pattern GUARDRAIL = Pattern.compile("^Guardrail (\\w+) violated");
  private static final String OLD_TIMESTAMP = "minimum_timestamp";
  private static final String FUTURE_TIMESTAMP = "maximum_timestamp";
  private static final String LEVELS = "use a consistency level that it allows, or shorten ";

  private static final Map<String, String> GUARDRAILS =
      ImmutableMap.<String, String>builder()
          .put("user_timestamps", "every write has a timestamp, so set user_timestamps_enabled")
          .put(OLD_TIMESTAMP, "use a later timestamp, or raise minimum_timestamp_fail_threshold")
          .put(
              FUTURE_TIMESTAMP,
              "check this client's clock and any explicit timestamp, or raise"
                  + " maximum_timestamp_fail_threshold")
          .put("page_size", "raise page_size_fail_threshold to 2000, or to a larger withPageSize")
          .put("partition_keys_in_select", "raise partition_keys_in_select_fail_threshold to 20")
          .put(
              "in_select_cartesian_product",
              "raise in_select_cartesian_product_fail_threshold to 32")
          .put(
              "allow_filtering",
              "a scan needs it to get past a partition's tombstones, so compact the table or set"
                  + " allow_filtering_enabled")
          .put("read_consistency_levels", LEVELS + "read_consistency_levels_disallowed")
          .put("write_consistency_levels", LEVELS + "write_consistency_levels_disallowed")
          .put(
              "read_before_write_list_operations",
              "set the whole list, or set read_before_write_list_operations_enabled")
          .put("column_value_size", "write less, or raise column_value_size_fail_threshold")
          .put("collection_size", "write less, or raise collection_size_fail_threshold")
          .put("items_per_collection", "write fewer, or raise items_per_collection_fail_threshold")
          .put("replica_disk_usage", "free disk space on the replicas, or add nodes")
          .buildOrThrow();

  // By a phrase of the server's message.
  private static final Map<String, String> OTHERS =
      ImmutableMap.<String, String>builder()
          .put("oversized mutation", "the write passes max_mutation_size; write less, or raise it")
          .put(
              "Request is too big",
              "the request passes native_transport_max_frame_size; write less, or raise it")
          .put(
              "CQL Message of size",
              "the request passes native_transport_max_message_size; write less, or raise it")
          .put("Batch too large", "raise batch_size_fail_threshold to 5 KiB or more")
          .put(
              "maximum supported expiration date",
              "the TTL ends after the last date that this cluster can store; use a shorter one")
          .put("ttl is too large", "the TTL is over 20 years; use a shorter one")
          .put("Key length of", "a key is longer than 65,535 bytes; use a shorter one")
          .put("Undefined column name", "a column has been dropped or renamed; check the schema")
          .put("does not exist", "a table or keyspace does not exist; create it and open it again")
          .put("unconfigured table", "a table does not exist; create it and open it again")
          .buildOrThrow();

  private ServerRefusals() {}

  static String explain(@Nullable String serverMessage) {
    String guardrail = guardrail(serverMessage);
    if (guardrail != null) {
      return "Cassandra's guardrail "
          + guardrail
          + " refused it; "
          + GUARDRAILS.getOrDefault(guardrail, "see that setting in cassandra.yaml");
    }
    return OTHERS.entrySet().stream()
        .filter(known -> String.valueOf(serverMessage).contains(known.getKey()))
        .map(known -> "Cassandra refused it: " + known.getValue())
        .findFirst()
        .orElse(
            "Cassandra refused it as invalid; its reason may quote a value, so it is only in this"
                + " exception's cause");
  }

  /** Whether a request failed because its timestamp is outside the server's guardrails. */
  static boolean isOfTimestamp(Throwable failure) {
    Throwable refusal = Futures.cause(failure).getCause();
    String guardrail = refusal == null ? null : guardrail(refusal.getMessage());
    return OLD_TIMESTAMP.equals(guardrail) || FUTURE_TIMESTAMP.equals(guardrail);
  }

  private static @Nullable String guardrail(@Nullable String serverMessage) {
    Matcher matcher = GUARDRAIL.matcher(String.valueOf(serverMessage));
    return matcher.find() ? matcher.group(1) : null;
  }
}
