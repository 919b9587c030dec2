package io.widerow.internal.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Step 3 of the blind protocol, for one entity.
 *
 * <p>The <em>floor</em> is a timestamp at which a write is known to have landed, so that every
 * write below it is overwritten. Rows of records below the floor are deleted at their own version,
 * which cannot harm a later put of the same key. A record alone never raises the floor: its write
 * may not have landed.
 */
final class Sweep {
  private final WriteContext context;
  private final EntityKey entity;
  private final Map<Long, Part> parts = new LinkedHashMap<>();

  Sweep(WriteContext context, EntityKey entity) {
    this.context = context;
    this.entity = entity;
  }

  /** A keyless record must not keep a deleted entity's ledger alive. */
  static Mutation put(
      WriteContext context, BoundIndex index, EntityKey entity, LedgerRecord record) {
    return new Mutation.PutRecord(
        entity,
        index.id(),
        record,
        record.keys().isEmpty() ? context.retention(index.shape(), 0) : 0);
  }

  /** The entity was written at the record's version, with this TTL. */
  void landed(BoundIndex index, LedgerRecord record, int ttl) {
    Part part = part(index);
    part.know(record);
    if (record.equals(part.latest)) {
      // At one timestamp the later expiry wins.
      part.latestTtl = Math.max(part.latestTtl, ttl);
    } else if (part.latest == null || record.version() >= part.latest.version()) {
      part.latest = record;
      part.latestTtl = ttl;
    }
  }

  /** The record's rows may exist, and the record itself may not. */
  void failed(BoundIndex index, LedgerRecord record) {
    part(index).know(record);
    part(index).unrecorded.add(record);
  }

  /** The record's rows were seen in the index. */
  void seen(BoundIndex index, LedgerRecord record) {
    part(index).know(record);
  }

  /** Also removes what writes that can no longer land have left above the floor. */
  void retire(BoundIndex index) {
    part(index).horizon = context.horizon(index.shape());
  }

  private Part part(BoundIndex index) {
    return parts.computeIfAbsent(index.id(), id -> new Part(index));
  }

  TableShape shape() {
    return parts.values().iterator().next().index.shape();
  }

  CompletableFuture<Void> run() {
    return context.store().readLedger(entity).thenCompose(this::runFrom);
  }

  /** {@code ledger} must have been read after everything that this sweep has been told. */
  CompletableFuture<Void> runFrom(Ledger ledger) {
    return raiseFloors(ledger)
        .thenCompose(done -> write(Part::sweepRows))
        .thenCompose(done -> write(Part::trimLedger));
  }

  private CompletableFuture<Void> raiseFloors(Ledger ledger) {
    parts.values().forEach(part -> part.load(ledger.of(part.index.id())));
    List<Part> unsure = parts.values().stream().filter(Part::needsEntity).toList();
    if (unsure.isEmpty()) {
      return Futures.done();
    }
    Set<Column> inputs =
        unsure.stream().flatMap(part -> part.index.inputs().stream()).collect(toImmutableSet());
    return context
        .store()
        .readEntity(entity, inputs, true)
        .thenAccept(state -> unsure.forEach(part -> part.load(state)));
  }

  private CompletableFuture<Void> write(BiConsumer<Part, List<Mutation>> step) {
    List<Mutation> mutations = new ArrayList<>();
    parts.values().forEach(part -> step.accept(part, mutations));
    return context.store().write(mutations);
  }

  /** The sweep of one index. */
  private final class Part {
    final BoundIndex index;
    // By id, which is a hash of the keys: the later of two records for the same rows serves for
    // both.
    final Map<Long, LedgerRecord> records = new LinkedHashMap<>();
    final List<LedgerRecord> unrecorded = new ArrayList<>();
    final List<LedgerRecord> retired = new ArrayList<>();
    final Set<Bytes> held = new HashSet<>();
    @Nullable LedgerRecord latest;
    int latestTtl;
    long horizon = Long.MIN_VALUE;
    Ledger.Section stored = Ledger.Section.EMPTY;
    long floor;

    /** The floor as known before the ledger was read. A higher trim could hit a record unseen. */
    long trimBound;

    Part(BoundIndex index) {
      this.index = index;
    }

    void know(LedgerRecord record) {
      records.merge(record.id(), record, (a, b) -> a.version() >= b.version() ? a : b);
    }

    void load(Ledger.Section section) {
      stored = section;
      section.records().forEach(this::know);
      floor = Math.max(section.floor(), latest == null ? Ledger.NO_FLOOR : latest.version());
      trimBound = floor;
    }

    boolean needsEntity() {
      return horizon != Long.MIN_VALUE
          || records.values().stream().anyMatch(record -> record.version() > floor);
    }

    void load(EntityState state) {
      long writtenAt = state.writtenAt(index.inputs());
      floor = Math.max(floor, writtenAt);
      held.addAll(index.keys(state, Lanes.ALL));
      if (writtenAt == Long.MIN_VALUE && latest != null && !latest.keys().isEmpty()) {
        // A null has no write time, but it has overwritten the value that this client wrote.
        floor = Math.max(floor, latest.version() + 1);
      }
      for (LedgerRecord record : records.values()) {
        if (record.version() >= floor
            && record.version() < horizon
            && Collections.disjoint(held, record.keys())) {
          retired.add(record);
        }
      }
    }

    void sweepRows(List<Mutation> mutations) {
      records.values().stream()
          .filter(record -> record.version() >= floor && !retired.contains(record))
          .forEach(record -> held.addAll(record.keys()));
      for (LedgerRecord record : records.values()) {
        for (Bytes key : record.keys()) {
          if (!held.contains(key)) {
            mutations.add(new Mutation.DeleteRow(index.row(key, entity), record.version()));
          }
        }
      }
      LedgerRecord expiring = expiring();
      if (expiring != null) {
        expiring
            .keys()
            .forEach(
                key ->
                    mutations.add(
                        new Mutation.PutRow(
                            index.row(key, entity),
                            expiring.version(),
                            context.outliving(latestTtl))));
      }
    }

    private @Nullable LedgerRecord expiring() {
      return latest != null && latestTtl > 0 && latest.version() == floor ? latest : null;
    }

    void trimLedger(List<Mutation> mutations) {
      long id = index.id();
      if (trimBound != Ledger.NO_FLOOR
          && (stored.records().stream().anyMatch(record -> record.version() < trimBound)
              || (stored.floor() != Ledger.NO_FLOOR && stored.floor() < trimBound))) {
        mutations.add(new Mutation.Trim(entity, id, Mutation.Extent.EVERYTHING, 0, trimBound));
      }
      stored.records().stream()
          .filter(record -> record.version() >= trimBound && record.version() < floor)
          .forEach(record -> mutations.add(new Mutation.DeleteRecord(entity, id, record)));
      retired.forEach(record -> mutations.add(new Mutation.DeleteRecord(entity, id, record)));
      unrecorded.stream()
          .filter(record -> record.version() >= floor && !record.keys().isEmpty())
          .forEach(record -> mutations.add(put(context, index, entity, record)));
      LedgerRecord expiring = expiring();
      if (expiring != null && !expiring.keys().isEmpty()) {
        mutations.add(new Mutation.PutRecord(entity, id, expiring, context.outliving(latestTtl)));
      }
      // A live cell shows its own write time. The floor is stored for one that is, or will be,
      // null.
      if (latest != null
          && latest.version() == floor
          && floor > stored.floor()
          && (latestTtl > 0 || latest.keys().isEmpty())) {
        mutations.add(
            new Mutation.PutFloor(entity, id, floor, context.retention(index.shape(), latestTtl)));
      }
    }
  }
}
