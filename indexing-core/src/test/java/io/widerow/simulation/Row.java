package io.widerow.simulation;

import java.util.ArrayList;
import java.util.List;

/** An entity, an index row or a whole ledger, on all three replicas. */
final class Row {
  static final int ALL_REPLICAS = 0b111;
  static final int[] QUORUMS = {0b011, 0b101, 0b110};

  private final List<Cell> cells = new ArrayList<>();
  private final Runnable onChange;

  Row(Runnable onChange) {
    this.onChange = onChange;
  }

  /** Applies {@code update} to each of {@code replicas} as a whole. */
  void store(List<Cell> update, int replicas) {
    boolean changed = false;
    for (Cell cell : update) {
      if (cell.replicas == 0) {
        cells.add(cell);
      }
      changed |= Integer.bitCount(cell.replicas) < 2 && (replicas & ~cell.replicas) != 0;
      cell.replicas |= replicas;
      if (cell.replicas == ALL_REPLICAS) {
        cells.removeIf(cell::hides);
      }
    }
    if (changed) {
      onChange.run();
    }
  }

  /** What any of {@code replicas} holds, tombstones included. */
  List<Cell> on(int replicas) {
    List<Cell> held = new ArrayList<>(cells.size());
    for (Cell cell : cells) {
      if ((cell.replicas & replicas) != 0) {
        held.add(cell);
      }
    }
    return held;
  }

  /** The live cells as each quorum sees them; just one view if they all see the same. */
  List<List<Cell>> views(long second) {
    for (Cell cell : cells) {
      if (Integer.bitCount(cell.replicas) == 1) {
        return List.of(
            live(on(QUORUMS[0]), second),
            live(on(QUORUMS[1]), second),
            live(on(QUORUMS[2]), second));
      }
    }
    return List.of(live(cells, second));
  }

  static List<Cell> live(List<Cell> merged, long second) {
    List<Cell> live = new ArrayList<>(4);
    for (Cell cell : merged) {
      if (cell.value != null && cell.expiresAt > second && wins(cell, merged, live)) {
        live.add(cell);
      }
    }
    return live;
  }

  private static boolean wins(Cell cell, List<Cell> merged, List<Cell> winners) {
    for (Cell other : merged) {
      if (other.hides(cell)) {
        return false;
      }
    }
    for (Cell twin : winners) {
      if (twin.covers(cell)) {
        return false;
      }
    }
    return true;
  }
}
