package io.widerow.internal.write.announced;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.widerow.internal.async.Environment;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.write.shared.IndexStatements;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an {@link AnnouncedWrite} puts and invalidates in one index. It does no I/O. */
final class AnnouncedRows {
  // The states of an entity that a write covers without first backing off.
  private static final int USUAL_STATES = 32;

  private final BoundIndex index;
  private final Change change;
  private final Intent intent;
  private final Lanes lanes;
  // Whether the decided keys are all that the entity has after the change.
  private final boolean decidesAllKeys;
  private final Set<Bytes> decidedKeys;
  private Ledger.Section ledger = Ledger.Section.EMPTY;
  private boolean contested;
  private @Nullable RowPlan plan;

  /** {@code alone} is the entity as the change alone would leave it. */
  AnnouncedRows(BoundIndex index, Change change, Intent intent, EntityState alone) {
    this.index = index;
    this.change = change;
    this.intent = intent;
    lanes = index.lanesTouchedBy(change);
    decidesAllKeys = change.overwritesAll(index.keyInputs());
    if (!decidesAllKeys && !givesEveryKeyInput(index, change)) {
      decidedKeys = Set.of();
    } else if (change.ttl() == 0 || expireTogether(index, change)) {
      decidedKeys = index.keys(alone, lanes);
    } else {
      decidedKeys = ExpectedRows.of(index, alone, lanes, false).keys();
    }
    index.checkStorable(decidedKeys, change.key());
  }

  /** Elements that are added give their keys whatever others the collection has. */
  private static boolean givesEveryKeyInput(BoundIndex index, Change change) {
    Set<Column> given = new HashSet<>();
    for (Change.Edit edit : change.edits()) {
      if (edit.operation() == Change.Operation.SET || edit.operation() == Change.Operation.ADD) {
        given.add(edit.column());
      }
    }
    return given.containsAll(index.keyInputs());
  }

  /** Whether the change writes every cell that gives the entity a key, so that all go at once. */
  static boolean expireTogether(BoundIndex index, Change change) {
    return index.followsExistence()
        ? index.isDecidedBy(change)
        : change.overwritesAll(index.keyInputs());
  }

  BoundIndex index() {
    return index;
  }

  // Step 1

  void putDecidedRows(IndexStatements statements) {
    statements.putAndInvalidate(decidedKeys, intent.timestamp(), intent.expires());
  }

  // Step 2

  boolean needsEntity() {
    return !decidesAllKeys
        || intent.conditional()
        || (intent.expires() && !expireTogether(index, change));
  }

  void readLedger(Ledger read) {
    ledger = read.of(index, intent);
    // A null from before the index matters only where a key can have a null part.
    boolean hasNullParts =
        index.keyInputs().size() > 1 || index.followsExistence() || index.condition() != null;
    contested =
        ledger.top() >= intent.timestamp()
            || (hasNullParts && index.origin().initialFloor() >= intent.timestamp());
  }

  /**
   * An entity read that was sent with the ledger's may lack a write that has closed its intent
   * since. That write saw this one's intent, so its record is not settled.
   */
  boolean needsEntityAfterLedger() {
    return contested || !ledger.intents().isEmpty() || (needsEntity() && !ledger.isSettled());
  }

  /** Gives false, and plans nothing, if it may back off and its rivals make too many states. */
  boolean plan(EntityState state, boolean mayBackOff) {
    Set<Bytes> keys = decidedKeys;
    if (needsEntity() || contested || !ledger.intents().isEmpty()) {
      PossibleKeys possible =
          new PossibleKeys(index, state, ledger.intents(), change, intent, contested);
      if (mayBackOff && !ledger.intents().isEmpty() && possible.states() > USUAL_STATES) {
        return false;
      }
      keys = possible.keys(lanes);
      index.checkStorable(keys, change.key());
    }
    long version = RowPlan.versionFor(index, ledger, state, intent.timestamp());
    boolean existed = state.exists() || !needsEntity();
    Set<Bytes> alsoNamed = Sets.union(decidedKeys, keyOfOwnLastWrite());
    plan =
        RowPlan.of(index, lanes, ledger, version, keys, alsoNamed, List.of(), intent.id(), existed);
    return true;
  }

  /**
   * A record that also names the one row of this client's last write takes the place of that
   * write's record. The clean-up then has nothing to trim.
   */
  private Set<Bytes> keyOfOwnLastWrite() {
    if (contested || !ledger.intents().isEmpty() || ledger.records().size() != 1) {
      return Set.of();
    }
    LedgerRecord last = ledger.records().get(0);
    return last.id() == intent.id()
            && ledger.isSettled()
            && last.keys().size() == 1
            && lanes.contains(last.lane())
        ? Set.copyOf(last.keys())
        : Set.of();
  }

  // Step 3

  void invalidateAndPut(IndexStatements statements) {
    long timestamp = intent.timestamp();
    if (index.isCovering()) {
      RowPlan.latestVersions(ledger.records())
          .forEach(
              (key, version) -> {
                if (version >= timestamp || !decidedKeys.contains(key)) {
                  statements.invalidate(key, version);
                }
              });
    }
    RowPlan planned = plan();
    statements.put(
        planned.version() == timestamp
            ? Sets.difference(planned.keys(), decidedKeys)
            : planned.keys(),
        planned.version(),
        0);
  }

  // Step 4 and after

  RowPlan plan() {
    return requireNonNull(plan);
  }

  /** Records of all rows that may have been put, however far the write has come. */
  List<LedgerRecord> records(Environment environment) {
    if (plan != null) {
      return plan.records();
    }
    // Without a read of the ledger, only a random id is known to be free.
    return decidedKeys.isEmpty()
        ? List.of()
        : RowPlan.of(
                index,
                lanes,
                Ledger.Section.EMPTY,
                intent.timestamp(),
                decidedKeys,
                Set.of(),
                List.of(),
                environment.randomLong(),
                true)
            .records();
  }
}
