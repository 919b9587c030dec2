package io.widerow.simulation;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;

/** Words for the trace of a schedule that failed. */
final class Trace {
  private Trace() {}

  static String of(EntityKey key) {
    return "entity " + key.values().get(0).getInt(0);
  }

  static String ofReplicas(int replicas) {
    return Integer.toBinaryString(replicas | 0b1000).substring(1);
  }

  static String of(Change change, long timestamp) {
    List<String> edits =
        Lists.transform(
            change.edits(),
            edit -> edit.operation() + " " + of(edit.column(), edit.operation(), edit.value()));
    return "%s of %s %s at %d, ttl %d"
            .formatted(
                change.kind(), of(change.key()), edits, timestamp - Scheduler.START, change.ttl())
        + (change.ttlIsDefault() ? " by default" : "");
  }

  static String of(Scenario scenario, EntityState state) {
    return state.exists()
        ? Lists.transform(
                scenario.shape.columns(),
                column -> of(column, Change.Operation.SET, state.cells().get(column)))
            .toString()
        : "no entity";
  }

  private static String of(Column column, Change.Operation operation, ByteBuffer value) {
    DataType type =
        operation == Change.Operation.REMOVE
            ? DataTypes.setOf(Serialized.innerTypes(column.type()).get(0))
            : column.type();
    return column.name()
        + "="
        + CodecRegistry.DEFAULT.codecFor(type).decode(value, ProtocolVersion.DEFAULT);
  }

  static String of(Mutation.OnRow mutation, Database.Entry entry) {
    return "%s %s at %d, ttl %d"
        .formatted(
            mutation.getClass().getSimpleName(),
            entry,
            mutation.version() - Scheduler.START,
            CellFormat.ofRow(mutation).get(0).ttl);
  }

  static String of(List<Mutation.OnLedger> mutations) {
    return of(mutations.get(0).entity()) + " " + shorten(mutations);
  }

  static String of(Claim claim) {
    return claim == null
        ? "none"
        : (claim.isCommitted() ? "committed " : "reserved ")
            + claim.token().toString().substring(0, 4);
  }

  /** Times count from the start, and random ids keep their last digits. */
  static String shorten(Object value) {
    String text =
        value
            .toString()
            .replaceAll("entity=[^,]*, |, \\w+=-?922337203685477580\\d|lane=0, |Ledger", "");
    return Pattern.compile("(?<==)-?\\d{16,}\\b")
        .matcher(text)
        .replaceAll(
            number ->
                number.group().length() == 16
                    ? String.valueOf(Long.parseLong(number.group()) - Scheduler.START)
                    : "#" + number.group().substring(number.group().length() - 3));
  }
}
