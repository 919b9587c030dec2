package io.widerow.internal.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One index's part in an {@link AnnouncedWrite}: a method for each step, in order. No I/O. */
final class Track {
  private static final long NONE = Long.MIN_VALUE;

  private final WriteContext context;
  private final BoundIndex index;
  private final EntityKey entity;
  private final Lanes lanes;
  private final @Nullable Intent intent;
  private final boolean repairs;

  /** Records and intents below this are overwritten by this write, and do not count. */
  private final long overwritesBelow;

  /** Records that this operation wrote or was handed; the ledger may lack them. */
  private final List<LedgerRecord> mine;

  private final int handedCount;

  /** Null in a settle, and once the write has become one. */
  private @Nullable TimedChange write;

  private @Nullable Round round;
  private boolean settled;

  private Track(
      WriteContext context,
      BoundIndex index,
      EntityKey entity,
      @Nullable TimedChange write,
      @Nullable Intent intent,
      List<LedgerRecord> handed,
      boolean repairs) {
    this.context = context;
    this.index = index;
    this.entity = entity;
    this.write = write;
    this.intent = intent;
    this.repairs = repairs;
    Change change = change();
    lanes = change == null ? Lanes.ALL : index.lanesTouchedBy(change);
    overwritesBelow =
        change != null && intent != null && index.isDecidedBy(change) ? intent.timestamp() : NONE;
    mine = new ArrayList<>(handed);
    handedCount = handed.size();
  }

  static Track ofWrite(WriteContext context, BoundIndex index, TimedChange write, Intent intent) {
    return new Track(context, index, write.change().key(), write, intent, List.of(), false);
  }

  /** With {@code repairs} it trusts no row, since writes may have bypassed the library. */
  static Track ofSettle(
      WriteContext context,
      BoundIndex index,
      EntityKey entity,
      List<LedgerRecord> handed,
      boolean repairs) {
    return new Track(context, index, entity, null, null, handed, repairs);
  }

  BoundIndex index() {
    return index;
  }

  /** Whether the rows are left as they should be; if not, a later settle can improve them. */
  boolean isSettled() {
    return settled;
  }

  List<LedgerRecord> records() {
    return mine;
  }

  // Step 1

  void openIntent(List<Mutation> out) {
    out.add(new Mutation.OpenIntent(entity, index.id(), requireNonNull(intent)));
  }

  // Step 2

  boolean plansFromEntity() {
    return write == null || overwritesBelow == NONE;
  }

  void plan(Ledger.Section ledger, EntityState read, long writerId) {
    boolean fromEntity = plansFromEntity();
    EntityState base = fromEntity ? read : EntityState.absent(index.shape(), entity);
    Change change = change();
    EntityState foreseen = change == null ? base : change.applyTo(base, index.shape(), timestamp());
    Outlook planned = Outlook.of(index, foreseen, lanes, !fromEntity);
    index.checkStorable(planned.lifetimes().keySet(), entity);
    long version =
        Longs.max(
            0,
            timestamp(),
            base.writtenAt(index.inputs()),
            ledger.floor() + 1,
            repairs ? context.environment().nowMicros() : NONE);
    for (LedgerRecord record : Iterables.concat(ledger.records(), mine)) {
      version = Math.max(version, record.version() + 1);
    }
    round =
        new Round(
            ledger,
            foreseen,
            planned,
            version,
            !fromEntity || read.exists(),
            context.environment().nanoTime());
    round.draftRecords(
        index, lanes, writerId,
        mine); // A repair may be handed any number of rows, and the next one would find them again.
    round.carry(index, writerId, mine.subList(repairs ? handedCount : 0, mine.size()));
  }

  /** A settle leaves the work to a write that is under way, provided that the rows are there. */
  boolean needsWriting() {
    Round round = round();
    if (intent != null) {
      return true;
    }
    Set<Bytes> recorded =
        round.before.records().stream()
            .flatMap(record -> record.keys().stream())
            .collect(toImmutableSet());
    Set<Bytes> needed = round.keys();
    if (needed.isEmpty() && recorded.isEmpty() && mine.isEmpty()) {
      return repairs && !round.before.intents().isEmpty();
    }
    return repairs
        || round.before.intents().isEmpty()
        || !recorded.containsAll(needed)
        || !round.isCarriedAlready();
  }

  // Step 3

  void doubtAndPutRows(List<Mutation> out) {
    Round round = round();
    if (index.isCovering() && (write != null || repairs)) {
      latestRows(Iterables.concat(round.before.records(), mine))
          .forEach(
              (key, version) ->
                  out.add(new Mutation.InvalidateRow(index.row(key, entity), version)));
    }
    mine.addAll(round.records);
    mine.addAll(round.carried);
    out.addAll(context.putRows(index, entity.encoded(), round.keys(), round.version, 0));
  }

  // Step 4

  void putRecords(List<Mutation> out) {
    put(round().records, out);
    put(round().carried, out);
  }

  private void put(List<LedgerRecord> records, List<Mutation> out) {
    records.forEach(record -> out.add(Sweep.put(context, index, entity, record)));
  }

  // Step 5

  void judge(Ledger.Section ledger, EntityState state) {
    Round round = round();
    round.after = ledger;
    round.ownsRow =
        !plansFromEntity()
            && round.version == timestamp()
            && state.writtenAt(index.inputs()) <= timestamp();
    // Where every cell is this write's own, it knows their TTLs better than a read does.
    round.actual =
        Outlook.of(
            index,
            round.ownsRow
                ? new EntityState(state.exists(), state.cells(), round.foreseen.times())
                : state,
            lanes,
            round.ownsRow);
    round.known = round.planned.serves(round.actual) && !round.metNewRecord(mine, overwritesBelow);
    long deadBelow = deadIntentsBelow();
    round.quiet = Iterables.all(round.intentsBut(intent), other -> other.timestamp() < deadBelow);
  }

  /** Whether it knows of old rows that the ledger may yet lose. */
  boolean carriesRows() {
    return !round().carried.isEmpty();
  }

  boolean isKnown() {
    return round().known;
  }

  private long deadIntentsBelow() {
    return repairs ? context.horizon(index.shape()) : overwritesBelow;
  }

  // Step 6

  void deleteAndConfirmRows(List<Mutation> out) {
    Round round = round();
    latestRows(obsolete())
        .forEach(
            (key, version) -> {
              if (!round.keys().contains(key)) {
                out.add(new Mutation.DeleteRow(index.row(key, entity), version));
              }
            });
    if (round.quiet) {
      Expiry expiry = expiry();
      expiry.limitRows(out);
      expiry.confirmRows(out);
    }
  }

  void trimAndClose(List<Mutation> out) {
    int size = out.size();
    trim(out);
    boolean trims = out.size() > size;
    boolean rewritten = round().quiet && expiry().limitRecords(out);
    if (trims && !rewritten) {
      // Whoever sees the trim must also see a version above it.
      put(round().records, out);
    }
    if (round().quiet) {
      round()
          .carried
          .forEach(record -> out.add(new Mutation.DeleteRecord(entity, index.id(), record)));
    }
    closeIntent(out);
    settled = round().quiet;
  }

  private Expiry expiry() {
    long rowExpiresAt =
        index.followsExistence() && !repairs
            ? Expiry.ofRow(round(), change(), context.nowSeconds())
            : LedgerRecord.NEVER;
    return new Expiry(context, index, entity, round(), rowExpiresAt);
  }

  private void trim(List<Mutation> out) {
    long bound = bound();
    long deadBelow = deadIntentsBelow();
    if (Iterables.any(round().intentsBut(intent), other -> other.timestamp() < deadBelow)) {
      out.add(new Mutation.Trim(entity, index.id(), Mutation.Extent.INTENTS, 0, deadBelow));
    }
    Set<Long> untidy = obsolete().stream().map(LedgerRecord::lane).collect(toImmutableSet());
    if (lanes.only() != null) {
      untidy.forEach(
          lane ->
              out.add(new Mutation.Trim(entity, index.id(), Mutation.Extent.LANE, lane, bound)));
    } else if (!untidy.isEmpty()) {
      out.add(new Mutation.Trim(entity, index.id(), Mutation.Extent.RECORDS, 0, bound));
    }
  }

  // Step 7

  /** After this the track is a settle. */
  void closeIntent(List<Mutation> out) {
    if (write != null) {
      closeIntentAnyway(out);
    }
    write = null;
  }

  /** After a failure, when it is not known which steps took effect. */
  void closeIntentAnyway(List<Mutation> out) {
    settled = false;
    if (intent != null) {
      out.add(new Mutation.CloseIntent(entity, index.id(), intent));
    }
  }

  /** While another write is under way, only what lies below this one's timestamp is surely dead. */
  private long bound() {
    return round().quiet ? round().version : timestamp();
  }

  private List<LedgerRecord> obsolete() {
    long bound = bound();
    return Streams.concat(
            round().before.records().stream(), round().after.records().stream(), mine.stream())
        .filter(record -> record.version() < bound && lanes.contains(record.lane()))
        .toList();
  }

  private static Map<Bytes, Long> latestRows(Iterable<LedgerRecord> records) {
    Map<Bytes, Long> versions = new LinkedHashMap<>();
    records.forEach(
        record -> record.keys().forEach(key -> versions.merge(key, record.version(), Math::max)));
    return versions;
  }

  private @Nullable Change change() {
    return write == null ? null : write.asOf(context.nowSeconds());
  }

  private long timestamp() {
    return intent == null ? NONE : intent.timestamp();
  }

  private Round round() {
    return requireNonNull(round);
  }
}
