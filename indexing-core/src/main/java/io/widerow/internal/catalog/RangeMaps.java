package io.widerow.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stores and loads the range maps of one table's indexes.
 *
 * <p>A map is a list of immutable pages, and the catalog holds only that list's name. The next map
 * shares the pages that a move leaves alone. So a client reads nothing until the name changes, and
 * then only the list and the new pages. Every name starts with the number of the move that wrote
 * it.
 */
final class RangeMaps {
  private static final String TOPIC = "ranges";
  private static final String TRANSFERS = "-transfers";
  private static final int PAGES_AT_A_TIME = 16;

  private record Loaded(RangeView view, Map<String, ImmutableSortedMap<Bytes, Long>> pages) {
    static final Loaded INITIAL = new Loaded(RangeView.INITIAL, Map.of());
  }

  /** A page is gone: the catalog has moved on since it was read, or the page was lost. */
  static final class MissingPage extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Requests requests;
  private final String table;
  private final Map<Long, Loaded> loaded = new ConcurrentHashMap<>();

  RangeMaps(Requests requests, String table) {
    this.requests = requests;
    this.table = table;
  }

  /** The view of each index that has ever been moved. One call at a time. */
  CompletableFuture<Map<Long, RangeView>> load(Map<Long, RangeState> states) {
    loaded.keySet().retainAll(states.keySet());
    return Futures.all(
            states.entrySet().stream()
                .map(
                    state ->
                        load(state.getKey(), state.getValue())
                            .thenAccept(one -> loaded.put(state.getKey(), one)))
                .toList())
        .thenApply(done -> Map.copyOf(Maps.transformValues(loaded, Loaded::view)));
  }

  private CompletableFuture<Loaded> load(long index, RangeState state) {
    Loaded known = loaded.getOrDefault(index, Loaded.INITIAL);
    RangeView view = known.view;
    if (state.map().equals(view.state().map())) {
      return completedFuture(
          state.equals(view.state())
              ? known
              : new Loaded(new RangeView(state, view.map(), view.transfers()), known.pages));
    }
    CompletableFuture<List<Transfer>> transfers =
        state.phase() == RangeState.Phase.STABLE
            ? completedFuture(List.of())
            : read(index, state.map() + TRANSFERS).thenApply(RangePages::transfersOf);
    return read(index, state.map())
        .thenCompose(names -> readPages(index, Splitter.on(' ').splitToList(names), known))
        .thenCombineAsync(
            transfers,
            (pages, moving) ->
                new Loaded(new RangeView(state, RangePages.join(pages.values()), moving), pages),
            Futures.THREADS);
  }

  private CompletableFuture<Map<String, ImmutableSortedMap<Bytes, Long>>> readPages(
      long index, List<String> names, Loaded known) {
    Map<String, ImmutableSortedMap<Bytes, Long>> pages = new ConcurrentHashMap<>(known.pages);
    return Futures.inTurn(
            Iterables.partition(
                names.stream().filter(name -> !pages.containsKey(name)).toList(), PAGES_AT_A_TIME),
            some ->
                Futures.all(
                    some.stream()
                        .map(
                            name ->
                                read(index, name)
                                    .thenAccept(text -> pages.put(name, RangePages.pageOf(text))))
                        .toList()))
        .thenApply(done -> Maps.toMap(names, name -> requireNonNull(pages.get(name))));
  }

  private CompletableFuture<String> read(long index, String name) {
    return pagesOf(requests, index)
        .get(TOPIC, name)
        .thenApply(text -> text.orElseThrow(MissingPage::new));
  }

  /** Stores a move from {@code base} and the map that it leads to, and gives its first state. */
  CompletableFuture<RangeState> save(long index, RangeView base, List<Transfer> transfers) {
    String name =
        prefixAfter(base.state()) + "-" + Long.toHexString(requests.environment().randomLong());
    Loaded known = loaded.getOrDefault(index, Loaded.INITIAL);
    Map<Map<Bytes, Long>, String> stored = new HashMap<>();
    if (known.view.state().equals(base.state())) {
      known.pages.forEach((pageName, page) -> stored.put(page, pageName));
    }
    Map<String, String> items = new LinkedHashMap<>();
    List<String> names = new ArrayList<>();
    RangeMap map = base.map().after(transfers);
    for (Map<Bytes, Long> page : RangePages.split(map)) {
      String pageName = stored.get(page);
      if (pageName == null) {
        pageName = name + "-" + names.size();
        items.put(pageName, RangePages.textOf(page));
      }
      names.add(pageName);
    }
    items.put(name, String.join(" ", names));
    items.put(name + TRANSFERS, RangePages.textOf(transfers));
    StateTable everywhere = everywhere(index);
    return Futures.inTurn(
            items.entrySet(), item -> everywhere.put(TOPIC, item.getKey(), item.getValue(), 0))
        .thenApply(done -> new RangeState(name, RangeState.Phase.PREPARING, 0));
  }

  /**
   * Deletes all that this or an earlier move wrote and its map does not use. No later map can use
   * it either. Deleting the gaps also removes what a killed client left, and leaves few tombstones.
   */
  CompletableFuture<Void> removeUnused(long index) {
    Loaded known = loaded.get(index);
    if (known == null || known.view.isMoving()) {
      return Futures.done();
    }
    TreeSet<String> used = new TreeSet<>(known.pages.keySet());
    used.addAll(List.of("", known.view.state().map(), prefixAfter(known.view.state())));
    return everywhere(index).removeBetween(TOPIC, List.copyOf(used));
  }

  CompletableFuture<Void> removeAll(long index) {
    return everywhere(index).clear(TOPIC);
  }

  private static String prefixAfter(RangeState state) {
    long move = state.map().isEmpty() ? 0 : Long.parseLong(state.map().substring(0, 12), 16);
    return "%012x".formatted(move + 1);
  }

  private StateTable everywhere(long index) {
    return pagesOf(requests.at(requests.levels().forCatalogChanges(requests.replication())), index);
  }

  /** A partition for each index, so that a large map does not slow the leases. */
  private StateTable pagesOf(Requests at, long index) {
    return new StateTable(at, table + " " + index);
  }
}
