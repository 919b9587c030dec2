package io.widerow.simulation;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.primitives.Ints;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Random changes among so few values that they keep colliding. */
final class Workload {
  private final Scenario scenario;
  private final Scheduler dice;
  private final double expiring;
  private final double partial;
  private final int defaultTtl;
  final double conditional;
  final double batched;
  final double inBulk;

  Workload(Scenario scenario, Scheduler dice) {
    this.scenario = scenario;
    this.dice = dice;
    expiring = dice.oneOf(0.0, 0.0, 0.0, 0.0, 0.5, 0.9);
    partial = dice.oneOf(0.0, 0.6, 0.9);
    conditional = dice.oneOf(0.0, 0.0, 0.3, 0.7);
    batched = dice.oneOf(0.0, 0.0, 0.3);
    inBulk = dice.oneOf(0.0, 0.0, 0.0, 0.8);
    defaultTtl = hasTtls() ? dice.oneOf(0, 0, 25) : 0;
  }

  boolean hasTtls() {
    return expiring > 0;
  }

  EntityKey entity() {
    return scenario.isUnique() || dice.chance(0.05)
        ? dice.anyOf(scenario.keys)
        : scenario.keys.get(0);
  }

  Change change(EntityKey key) {
    if (!dice.chance(partial)) {
      return dice.chance(0.2) ? Change.delete(key) : save(key);
    }
    Column first = dice.anyOf(scenario.columns);
    List<Change.Edit> edits = new ArrayList<>();
    for (Column column : scenario.columns) {
      if (column.equals(first) || dice.chance(0.15)) {
        edits.add(column.isMultiCell() && dice.chance(0.85) ? addOrRemove(column) : set(column));
      }
    }
    return withTtl(Change.Kind.UPDATE, key, edits);
  }

  Change save(EntityKey key) {
    return withTtl(Change.Kind.SAVE, key, scenario.columns.stream().map(this::set).toList());
  }

  /** A new object for each call, by which the history knows the write. */
  Precondition conditionFor(Change change) {
    Column tested = scenario.columns.get(scenario.columns.size() - 1);
    if (dice.chance(0.2) && !tested.isMultiCell()) {
      return Precondition.values(Map.of(tested, number(dice.oneOf(1, 2))));
    }
    return new Precondition(change.kind() != Change.Kind.SAVE || dice.chance(0.6), Map.of());
  }

  private Change withTtl(Change.Kind kind, EntityKey key, List<Change.Edit> edits) {
    return dice.chance(hasTtls() && defaultTtl == 0 ? 0.1 : 0.5)
        ? new Change(kind, key, edits, defaultTtl).withDefaultTtl()
        : new Change(kind, key, edits, dice.chance(expiring) ? dice.oneOf(3, 25, 60) : 0);
  }

  private Change.Edit set(Column column) {
    if (dice.chance(0.12)) {
      return Change.Edit.set(column, null);
    }
    return Change.Edit.set(
        column,
        column.isMultiCell()
            ? collection(column, dice.oneOf(List.of(1), List.of(2), List.of(1, 2)), true)
            : number(dice.oneOf(1, 1, 2, 2, 3)));
  }

  private Change.Edit addOrRemove(Column column) {
    boolean adds = dice.chance(0.6);
    return new Change.Edit(
        column,
        adds ? Change.Operation.ADD : Change.Operation.REMOVE,
        collection(column, List.of(dice.oneOf(1, 2, 3)), adds));
  }

  private ByteBuffer collection(Column column, List<Integer> members, boolean withValues) {
    boolean isMap = Serialized.innerTypes(column.type()).size() == 2;
    List<ByteBuffer> items = new ArrayList<>();
    for (int member : members) {
      items.add(isMap ? Bytes.of('p', '0' + member).buffer() : number(member));
      if (isMap && withValues) {
        items.add(Bytes.of(dice.oneOf('1', '2')).buffer());
      }
    }
    return Serialized.join(withValues ? column.type() : DataTypes.setOf(DataTypes.BLOB), items);
  }

  private static ByteBuffer number(int value) {
    return ByteBuffer.wrap(Ints.toByteArray(value));
  }
}
