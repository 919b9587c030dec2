package io.widerow.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.CursorKeys;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One client's view of the catalog. It is renewed only when it is asked for, so an operation that
 * pauses outlives it.
 */
final class ClientViews implements IndexSet.Source {
  /** Longer than a lease, so that a mover that waits only for the writers is noticed. */
  private static final Duration READ_ONLY_AGE = Client.LEASE.multipliedBy(2);

  private static final CursorKeys CURSOR_KEYS = CursorKeys.of(new byte[32], null);

  final boolean readOnly;
  private final Simulation world;
  private final Client client;

  /** The chance that it learns of a newer view when it asks, though its own still holds. */
  private final double newsRate;

  private IndexSet view;
  private int revision = -1;
  private long validUntil;
  private boolean lacksLastIndex;

  ClientViews(Simulation world, Client client, boolean readOnly) {
    this.world = world;
    this.client = client;
    this.readOnly = readOnly;
    newsRate = world.scheduler.oneOf(0.0, 0.0, 0.2, 1.0);
  }

  @Override
  public CompletableFuture<IndexSet> current() {
    boolean isCurrent = revision == world.moves.revision();
    if (timeLeft().isZero()
        || (!lacksLastIndex && (isCurrent || world.scheduler.chance(newsRate)))) {
      renew();
    }
    return completedFuture(view);
  }

  void renew() {
    validUntil = client.nanoTime() + (readOnly ? READ_ONLY_AGE : Client.LEASE).toNanos();
    if (revision == world.moves.revision() && !lacksLastIndex) {
      view.extendTo(validUntil);
    } else {
      world.scheduler.log(() -> client + " learns of revision " + world.moves.revision());
      adopt(world.moves.indexes());
      lacksLastIndex = false;
    }
  }

  /** It does not learn of the last index until its first lease ends. */
  void startWithoutLastIndex() {
    validUntil = Client.LEASE.toNanos();
    adopt(world.moves.indexes().subList(0, world.indexes.size() - 1));
    lacksLastIndex = true;
  }

  private void adopt(List<BoundIndex> indexes) {
    view = new IndexSet(world.scenario.shape, indexes, CURSOR_KEYS, validUntil);
    revision = world.moves.revision();
  }

  boolean lacksLastIndex() {
    return lacksLastIndex && !timeLeft().isZero();
  }

  /** How long it may still rely on a view from before {@code newer}. */
  Duration timeLeftBefore(int newer) {
    return revision < newer ? timeLeft() : Duration.ZERO;
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, validUntil - client.nanoTime()));
  }

  /** The index as it may read it now, or null. */
  BoundIndex validView(long index) {
    return timeLeft().isZero() ? null : view.byId(index);
  }
}
