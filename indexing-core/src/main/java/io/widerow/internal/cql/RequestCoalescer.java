package io.widerow.internal.cql;

import static com.google.common.base.Preconditions.checkState;

import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Lets concurrent work share requests without delaying a lone call. An item goes at once while its
 * group has few requests in flight. Otherwise it waits for one to return, for its batch to fill, or
 * for a moment to pass, in case those requests are stuck.
 */
final class RequestCoalescer<K, T extends RequestCoalescer.Item> {
  private static final int MAX_WAVES_WITHOUT_WAIT = 2;
  private static final Duration LONGEST_HOLD = Duration.ofMillis(10);

  /** Work whose result someone waits for. */
  interface Item {
    CompletableFuture<?> result();
  }

  private final class Group {
    final K key;
    final Runnable sendHeld = () -> send(this, false);
    Packer<T>.Batch held = packer.newBatch();
    final NavigableSet<Long> inFlight = new TreeSet<>();
    long taken;
    boolean timed;

    Group(K key) {
      this.key = key;
    }

    Wave<T> take(boolean overdue) {
      Wave<T> wave = new Wave<>(held.items, taken++, overdue);
      held = packer.newBatch();
      inFlight.add(wave.number);
      return wave;
    }

    void returned(Wave<T> wave) {
      inFlight.remove(wave.number);
      if (wave.overdue) {
        // It has overtaken those that it waited for, so they are stuck and must delay nothing more.
        inFlight.headSet(wave.number).clear();
      }
    }
  }

  /**
   * A <em>wave</em> is the items that are released together. The sender may split it into several
   * requests.
   */
  private record Wave<T>(List<T> items, long number, boolean overdue) {}

  private final Environment environment;
  private final Packer<T> packer;
  private final BiFunction<K, List<T>, CompletableFuture<?>> sender;
  private final Map<K, Group> groups = new HashMap<>();

  /** On success {@code sender} completes the items' results; this class passes on a failure. */
  RequestCoalescer(
      Environment environment,
      Packer<T> packer,
      BiFunction<K, List<T>, CompletableFuture<?>> sender) {
    this.environment = environment;
    this.packer = packer;
    this.sender = sender;
  }

  void add(K key, T item) {
    Group group;
    Wave<T> full = null;
    synchronized (this) {
      group = groups.computeIfAbsent(key, Group::new);
      if (!group.held.offer(item)) {
        full = group.take(false);
        checkState(group.held.offer(item));
      }
    }
    if (full != null) {
      dispatch(group, full);
    }
    sendSoon(group);
  }

  private void send(Group group, boolean overdue) {
    Wave<T> wave = null;
    boolean needsTimer = false;
    synchronized (this) {
      group.timed &= !overdue;
      if (group.held.items.isEmpty()) {
        if (group.inFlight.isEmpty()) {
          groups.remove(group.key, group);
        }
      } else if (overdue || group.inFlight.size() < MAX_WAVES_WITHOUT_WAIT) {
        wave = group.take(overdue);
      } else if (!group.timed) {
        group.timed = true;
        needsTimer = true;
      }
    }
    if (wave != null) {
      dispatch(group, wave);
    } else if (needsTimer) {
      Futures.onDone(environment.delay(LONGEST_HOLD), (done, failure) -> send(group, true));
    }
  }

  private void dispatch(Group group, Wave<T> wave) {
    sendTogether(
        some -> sender.apply(group.key, some),
        wave.items,
        () -> {
          synchronized (this) {
            group.returned(wave);
          }
          sendSoon(group);
        });
  }

  private void sendSoon(Group group) {
    if (!BatchScope.defer(group.sendHeld)) {
      send(group, false);
    }
  }

  /**
   * Sends the items in one request. If it fails in a way that a single item could have caused, each
   * is sent again alone, so that the others still succeed.
   */
  static <T extends Item> void sendTogether(
      Function<List<T>, CompletableFuture<?>> sender, List<T> items, Runnable whenReturned) {
    Futures.onDone(
        Futures.call(() -> sender.apply(items).thenAccept(done -> {})),
        (done, failure) -> {
          whenReturned.run();
          if (failure == null) {
            return;
          }
          boolean oneAtFault =
              items.size() > 1
                  && (RetryingStore.has(failure, Reason.REJECTED)
                      || RetryingStore.has(failure, Reason.TOO_MANY_TOMBSTONES));
          for (T item : items) {
            if (oneAtFault) {
              sendTogether(sender, List.of(item), () -> {});
            } else {
              item.result().completeExceptionally(failure);
            }
          }
        });
  }
}
