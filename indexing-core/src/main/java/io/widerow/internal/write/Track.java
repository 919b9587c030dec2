package io.widerow.internal.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.widerow.internal.entity.CellTimes;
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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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

  /** Null in a settle, and once the write has become one. */
  private @Nullable Change change;

  private @Nullable Round round;
  private boolean settled;

  /** What was read and decided in step 2, and then found in step 5. */
  private static final class Round {
    final Ledger.Section before;
    final EntityState foreseen;
    final Outlook planned;
    final long version;
    final boolean rowExisted;
    final long startNanos;
    final List<LedgerRecord> records = new ArrayList<>();
    Ledger.Section after = Ledger.Section.EMPTY;
    Outlook actual;
    boolean ownsRow;
    boolean known;
    boolean quiet;

    Round(
        Ledger.Section before,
        EntityState foreseen,
        Outlook planned,
        long version,
        boolean rowExisted,
        long startNanos) {
      this.before = before;
      this.foreseen = foreseen;
      this.planned = planned;
      this.actual = planned;
      this.version = version;
      this.rowExisted = rowExisted;
      this.startNanos = startNanos;
    }
  }

  private Track(
      WriteContext context,
      BoundIndex index,
      EntityKey entity,
      @Nullable Change change,
      @Nullable Intent intent,
      List<LedgerRecord> handed,
      boolean repairs) {
    this.context = context;
    this.index = index;
    this.entity = entity;
    this.change = change;
    this.intent = intent;
    this.repairs = repairs;
    lanes = change == null ? Lanes.ALL : index.lanesTouchedBy(change);
    overwritesBelow =
        change != null && intent != null && index.isDecidedBy(change) ? intent.timestamp() : NONE;
    mine = new ArrayList<>(handed);
  }

  static Track ofWrite(WriteContext context, BoundIndex index, Change change, Intent intent) {
    return new Track(context, index, change.key(), change, intent, List.of(), false);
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
    return change == null || overwritesBelow == NONE;
  }

  void plan(Ledger.Section ledger, EntityState read, long writerId) {
    boolean fromEntity = plansFromEntity();
    EntityState base = fromEntity ? read : EntityState.absent(index.shape(), entity);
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
    Set<Long> idsInUse = new HashSet<>();
    for (LedgerRecord record : Iterables.concat(ledger.records(), mine)) {
      version = Math.max(version, record.version() + 1);
      idsInUse.add(record.id());
    }
    long id = writerId;
    while (idsInUse.contains(id)) {
      id++;
    }
    round =
        new Round(
            ledger,
            foreseen,
            planned,
            version,
            !fromEntity || read.exists(),
            context.environment().nanoTime());
    for (Map.Entry<Long, List<Bytes>> lane : keysByLane(planned).entrySet()) {
      round.records.add(
          new LedgerRecord(lane.getKey(), id, version, lane.getValue(), LedgerRecord.NEVER));
    }
  }

  private Map<Long, List<Bytes>> keysByLane(Outlook outlook) {
    Map<Long, List<Bytes>> byLane = new LinkedHashMap<>();
    outlook
        .lifetimes()
        .keySet()
        .forEach(
            key -> byLane.computeIfAbsent(index.laneOf(key), lane -> new ArrayList<>()).add(key));
    if (byLane.isEmpty()) {
      byLane.put(lanes.only() == null ? 0 : lanes.only().iterator().next(), List.of());
    }
    return byLane;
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
    Set<Bytes> needed = round.planned.lifetimes().keySet();
    if (needed.isEmpty() && recorded.isEmpty() && mine.isEmpty()) {
      return repairs && !round.before.intents().isEmpty();
    }
    return repairs || round.before.intents().isEmpty() || !recorded.containsAll(needed);
  }

  // Step 3

  void doubtAndPutRows(List<Mutation> out) {
    Round round = round();
    if (index.isCovering() && (change != null || repairs)) {
      latestRows(Iterables.concat(round.before.records(), mine))
          .forEach(
              (key, version) -> out.add(new Mutation.DoubtRow(index.row(key, entity), version)));
    }
    mine.addAll(round.records);
    out.addAll(
        context.putRows(
            index, entity.encoded(), round.planned.lifetimes().keySet(), round.version, 0));
  }

  // Step 4

  void putRecords(List<Mutation> out) {
    round().records.forEach(record -> out.add(Sweep.put(context, index, entity, record)));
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
    Set<List<Long>> expected =
        Streams.concat(round.before.records().stream(), mine.stream())
            .map(LedgerRecord::identity)
            .collect(toImmutableSet());
    round.known =
        round.planned.serves(round.actual)
            && ledger.records().stream()
                .noneMatch(
                    record ->
                        record.version() >= overwritesBelow
                            && !expected.contains(record.identity()));
    round.quiet = otherIntents().noneMatch(other -> other.timestamp() >= deadIntentsBelow());
  }

  boolean isKnown() {
    return round().known;
  }

  private Stream<Intent> otherIntents() {
    return Stream.concat(round().before.intents().stream(), round().after.intents().stream())
        .filter(other -> !other.equals(intent));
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
              if (!round.planned.lifetimes().containsKey(key)) {
                out.add(new Mutation.DeleteRow(index.row(key, entity), version));
              }
            });
    if (!round.quiet) {
      return;
    }
    for (Bytes key : round.planned.lifetimes().keySet()) {
      int ttl =
          context.outliving(Math.min(rowLife(), round.actual.lifetimes().getOrDefault(key, 0)));
      if (ttl > 0) {
        out.add(new Mutation.PutRow(index.row(key, entity), round.version, ttl));
      }
    }
    ByteBuffer covered = round.actual.covered();
    int trusted = round.actual.trustedFor();
    long left =
        trusted
            - context.marginSeconds()
            - TimeUnit.NANOSECONDS.toSeconds(context.environment().nanoTime() - round.startNanos);
    if (covered != null && left > 0) {
      round
          .actual
          .current()
          .forEach(
              key ->
                  out.add(
                      new Mutation.ConfirmRow(
                          index.row(key, entity),
                          round.version,
                          covered,
                          trusted == CellTimes.FOREVER ? 0 : (int) left)));
    }
  }

  void trimAndClose(List<Mutation> out) {
    Round round = round();
    int size = out.size();
    trim(out);
    int life =
        Math.min(
            rowLife(), round.actual.lifetimes().values().stream().max(Integer::compare).orElse(0));
    if (round.quiet && !round.planned.lifetimes().isEmpty() && context.outliving(life) > 0) {
      round.records.forEach(
          record ->
              out.add(
                  new Mutation.PutRecord(
                      entity, index.id(), record.withRowExpiry(rowExpiresAt()), lifeOf(record))));
      // Outlives the records, so that later versions stay above this one's tombstones.
      out.add(
          new Mutation.PutFloor(
              entity, index.id(), round.version, context.retention(index.shape(), life)));
    } else if (out.size() > size) {
      // Whoever sees the trim must also see a version above it.
      putRecords(out);
    }
    closeIntent(out);
    settled = round.quiet;
  }

  private int lifeOf(LedgerRecord record) {
    return context.outliving(
        Math.min(
            rowLife(),
            record.keys().stream()
                .mapToInt(key -> round().actual.lifetimes().getOrDefault(key, 0))
                .max()
                .orElse(0)));
  }

  private void trim(List<Mutation> out) {
    long bound = bound();
    long deadBelow = deadIntentsBelow();
    if (otherIntents().anyMatch(other -> other.timestamp() < deadBelow)) {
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
    if (change != null) {
      closeIntentAnyway(out);
    }
    change = null;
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

  private int rowLife() {
    long expiresAt = rowExpiresAt();
    return expiresAt == LedgerRecord.NEVER
        ? CellTimes.FOREVER
        : Ints.saturatedCast(Math.max(0, expiresAt - context.nowSeconds()));
  }

  /** No read tells when a row will cease to exist, so each record passes on what is known of it. */
  private long rowExpiresAt() {
    Round round = round();
    if (!index.followsExistence() || repairs) {
      return LedgerRecord.NEVER;
    }
    long own =
        change == null
            ? 0
            : change.ttl() == 0 ? LedgerRecord.NEVER : context.nowSeconds() + change.ttl() + 1;
    return round.ownsRow || !round.rowExisted
        ? own
        : Math.max(
            own,
            round.before.records().stream()
                .mapToLong(LedgerRecord::rowExpiresAt)
                .max()
                .orElse(LedgerRecord.NEVER));
  }

  private long timestamp() {
    return intent == null ? NONE : intent.timestamp();
  }

  private Round round() {
    return requireNonNull(round);
  }
}
