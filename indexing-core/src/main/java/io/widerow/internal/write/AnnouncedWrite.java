package io.widerow.internal.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * The announced protocol, for indexes with several inputs, a multi-cell input or covered columns.
 * This class orders the steps; a {@link Track} decides, for one index, what each step writes.
 *
 * <p>A write opens an intent and doubts the old rows before it changes the entity, so no confirmed
 * row is ever wrong. Afterwards it looks again. If the entity is as it foresaw and no one else has
 * left a record, the state is <em>known</em>; if no other intent was open, it is <em>quiet</em>.
 * Only known and quiet may confirm. An unknown state is <em>settled</em>: the same steps again,
 * from the entity as it is, with no entity write. Backfill and repair are settles too.
 */
final class AnnouncedWrite {
  private static final int MAX_ROUNDS = 4;
  private static final int MAX_CARRYING_ROUNDS = 16;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final WriteContext context;
  private final LedgerIds ids;
  private final EntityKey entity;
  private final List<Track> tracks;
  private final CompletableFuture<Void> answer = new CompletableFuture<>();

  AnnouncedWrite(WriteContext context, LedgerIds ids, EntityKey entity, List<Track> tracks) {
    this.context = context;
    this.ids = ids;
    this.entity = entity;
    this.tracks = tracks;
  }

  /** Completes when the caller may be answered, which is before the clean-up. */
  CompletableFuture<Void> answer() {
    return answer;
  }

  /** Runs a write, whose entity write {@code carrier} sends. Completes after the clean-up. */
  CompletableFuture<Void> write(BlindWrite carrier) {
    return write(tracks, Track::openIntent)
        .thenCompose(done -> plan(tracks))
        .thenCompose(done -> carrier.putRows(collect(tracks, Track::doubtAndPutRows)))
        .thenCompose(done -> carrier.writeEntity(collect(tracks, Track::putRecords)))
        .thenCompose(done -> lookAgain(tracks, 1))
        .exceptionallyCompose(failure -> abandon(failure, carrier.mayStillLand()));
  }

  CompletableFuture<Void> settle() {
    return settle(tracks, 1).exceptionallyCompose(failure -> abandon(failure, false));
  }

  private CompletableFuture<Void> settle(List<Track> unsettled, int round) {
    return plan(unsettled)
        .thenCompose(
            planned -> {
              List<Track> needy = unsettled.stream().filter(Track::needsWriting).toList();
              return write(needy, Track::doubtAndPutRows)
                  .thenCompose(done -> write(needy, Track::putRecords))
                  .thenRun(() -> answer.complete(null))
                  .thenCompose(done -> needy.isEmpty() ? Futures.done() : lookAgain(needy, round));
            });
  }

  private CompletableFuture<Void> plan(List<Track> some) {
    return read(
        some,
        some.stream().anyMatch(Track::plansFromEntity),
        (track, ledger, state) -> track.plan(ledger, state, ids.current()));
  }

  private CompletableFuture<Void> lookAgain(List<Track> some, int round) {
    return read(some, true, Track::judge)
        .thenCompose(
            judged -> {
              List<Track> known = some.stream().filter(Track::isKnown).toList();
              List<Track> unknown = some.stream().filter(track -> !track.isKnown()).toList();
              if (unknown.isEmpty()) {
                answer.complete(null);
                return cleanUp(known);
              }
              return Futures.all(
                  List.of(
                      cleanUp(known),
                      write(unknown, Track::closeIntent)
                          .thenCompose(closed -> settleAgain(unknown, round))));
            });
  }

  private CompletableFuture<Void> cleanUp(List<Track> known) {
    return write(known, Track::deleteAndConfirmRows)
        .thenCompose(done -> write(known, Track::trimAndClose));
  }

  private CompletableFuture<Void> settleAgain(List<Track> unknown, int round) {
    if (round
        >= (unknown.stream().anyMatch(Track::carriesRows) ? MAX_CARRYING_ROUNDS : MAX_ROUNDS)) {
      return Futures.done();
    }
    // Two settles would otherwise keep spoiling each other's view.
    CompletableFuture<Void> turn =
        answer.isDone()
            ? context.environment().jitteredDelay(PAUSE.multipliedBy(round))
            : Futures.done();
    return turn.thenCompose(done -> settle(unknown, round + 1));
  }

  /** An intent stays open for as long as its entity write may land. */
  private CompletableFuture<Void> abandon(Throwable failure, boolean mayStillLand) {
    ids.retire();
    CompletableFuture<Void> closed =
        mayStillLand ? Futures.done() : write(tracks, Track::closeIntentAnyway);
    answer.completeExceptionally(Futures.cause(failure));
    return closed.handle((done, ignored) -> null).thenCompose(done -> failedFuture(failure));
  }

  private interface Reading {
    void give(Track track, Ledger.Section ledger, EntityState state);
  }

  /**
   * The ledger first: what it lacks was written later, and so shows in the entity or the next read.
   */
  private CompletableFuture<Void> read(List<Track> some, boolean withEntity, Reading reading) {
    TableShape shape = some.get(0).index().shape();
    return context
        .store()
        .readLedger(entity)
        .thenCompose(
            ledger -> {
              CompletableFuture<EntityState> state =
                  withEntity
                      ? context.store().readEntity(entity, inputs(some), true)
                      : completedFuture(EntityState.absent(shape, entity));
              return state.thenAccept(
                  read ->
                      some.forEach(
                          track -> reading.give(track, ledger.of(track.index().id()), read)));
            });
  }

  private static Set<Column> inputs(List<Track> some) {
    return some.size() == 1
        ? some.get(0).index().inputs()
        : some.stream().flatMap(track -> track.index().inputs().stream()).collect(toImmutableSet());
  }

  private CompletableFuture<Void> write(List<Track> some, BiConsumer<Track, List<Mutation>> step) {
    return context.store().write(collect(some, step));
  }

  private static List<Mutation> collect(List<Track> some, BiConsumer<Track, List<Mutation>> step) {
    List<Mutation> mutations = new ArrayList<>();
    some.forEach(track -> step.accept(track, mutations));
    return mutations;
  }
}
