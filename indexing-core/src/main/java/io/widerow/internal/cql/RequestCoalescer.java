package io.widerow.internal.cql;

import static com.google.common.base.Preconditions.checkState;

import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lets concurrent work share requests without delaying a lone call. An item goes at once while its
 * group has few requests in flight. Otherwise it waits for one to return, for its load to fill, or
 * for a moment to pass, in case those requests are stuck.
 */
final class RequestCoalescer<K, T extends RequestCoalescer.Item> {
  private static final int FREE_REQUESTS = 2;
  private static final Duration LONGEST_HOLD = Duration.ofMillis(10);

  /** Work whose result someone waits for. */
  interface Item {
    CompletableFuture<?> result();
  }

  /** The items of one request. */
  interface Load<T> {
    /** False if the item would not fit. The first always does. */
    boolean admits(T item);
  }

  private final class Group {
    final K key;
    final Runnable sendHeld = () -> send(this, false);
    List<T> held = new ArrayList<>();
    Load<T> load = loads.get();
    int inFlight;
    boolean timed;

    Group(K key) {
      this.key = key;
    }

    List<T> take() {
      List<T> items = held;
      held = new ArrayList<>();
      load = loads.get();
      inFlight++;
      return items;
    }
  }

  private final Environment environment;
  private final Supplier<Load<T>> loads;
  private final BiFunction<K, List<T>, CompletableFuture<?>> sender;
  private final Map<K, Group> groups = new HashMap<>();

  /** On success {@code sender} completes the items' results; this class passes on a failure. */
  RequestCoalescer(
      Environment environment,
      Supplier<Load<T>> loads,
      BiFunction<K, List<T>, CompletableFuture<?>> sender) {
    this.environment = environment;
    this.loads = loads;
    this.sender = sender;
  }

  static <T> Supplier<Load<T>> atMost(int items) {
    return () -> {
      int[] count = {0};
      return item -> count[0]++ < items;
    };
  }

  void add(K key, T item) {
    Group group;
    List<T> full = null;
    synchronized (this) {
      group = groups.computeIfAbsent(key, Group::new);
      if (!group.load.admits(item)) {
        full = group.take();
        checkState(group.load.admits(item));
      }
      group.held.add(item);
    }
    if (full != null) {
      dispatch(group, full);
    }
    sendSoon(group);
  }

  private void send(Group group, boolean overdue) {
    List<T> items = null;
    boolean needsTimer = false;
    synchronized (this) {
      group.timed &= !overdue;
      if (group.held.isEmpty()) {
        if (group.inFlight == 0) {
          groups.remove(group.key, group);
        }
      } else if (overdue || group.inFlight < FREE_REQUESTS) {
        items = group.take();
      } else if (!group.timed) {
        group.timed = true;
        needsTimer = true;
      }
    }
    if (items != null) {
      dispatch(group, items);
    } else if (needsTimer) {
      Futures.onDone(environment.delay(LONGEST_HOLD), (done, failure) -> send(group, true));
    }
  }

  private void dispatch(Group group, List<T> items) {
    sendTogether(
        some -> sender.apply(group.key, some),
        items,
        () -> {
          synchronized (this) {
            group.inFlight--;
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
   * Where one item may be at fault, sends each again alone, so that the others do not share its
   * fate.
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
