package io.widerow.simulation;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Runs a real query page by page, and holds its results against every state that it overlapped. */
final class QueryWatch {
  private final Simulation world;
  private final Scenario.Search search;
  private final Map<EntityKey, List<Database.View>> seen = new LinkedHashMap<>();
  private final Set<EntityKey> excused = new HashSet<>();
  private final List<Cells> results = new ArrayList<>();
  private String cursor;

  QueryWatch(Simulation world, Scenario.Search search) {
    this.world = world;
    this.search = search;
  }

  CompletableFuture<Void> run(Client client) {
    world.scheduler.log(() -> client + " queries " + search.condition());
    world.oracle.queries.add(this);
    world.database.entities.values().forEach(entity -> entity.changed = true);
    Query query =
        world.scheduler.chance(0.5)
            ? Query.of(search.condition())
            : Query.of(search.condition()).reversed();
    int size = world.scheduler.oneOf(1, 10);
    return Futures.loop(
            () ->
                client
                    .finder
                    .scan(query, search.columns(), cursor)
                    .thenCompose(scan -> scan.page(size, Long.MAX_VALUE))
                    .thenApply(
                        page -> {
                          page.items().forEach(result -> results.add(result.cells()));
                          cursor = page.cursor();
                          return page.hasMore();
                        }))
        .thenRun(this::check)
        .whenComplete((done, failure) -> world.oracle.queries.remove(this));
  }

  void saw(Database.Entity entity, Database.View view) {
    seen.computeIfAbsent(entity.key, key -> new ArrayList<>()).add(view);
  }

  void excuse(Database.Entity entity) {
    excused.add(entity.key);
  }

  private void check() {
    seen.forEach(
        (entity, views) -> {
          List<Cells> hits =
              results.stream()
                  .filter(cells -> cells.key(world.scenario.shape).equals(entity))
                  .toList();
          for (Cells hit : hits) {
            Violation.unless(
                views.stream().anyMatch(view -> matches(view) && shows(view, hit)),
                () ->
                    "false hit: a query gave "
                        + Trace.of(world.scenario, new EntityState(true, hit, Map.of())));
          }
          boolean steady =
              views.stream()
                  .allMatch(view -> matches(view) && view.keys().equals(views.get(0).keys()));
          Violation.unless(
              !steady || excused.contains(entity) || hits.size() == 1,
              () -> "missed hit: a query gave " + Trace.of(entity) + " " + hits.size() + " times");
        });
  }

  private boolean matches(Database.View view) {
    return view.state().exists() && search.filter().test(view.state().cells());
  }

  private boolean shows(Database.View view, Cells hit) {
    return search.columns().stream()
        .allMatch(column -> Objects.equals(hit.get(column), view.state().cells().get(column)));
  }
}
