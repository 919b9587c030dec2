package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.google.common.base.Splitter;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Maintenance;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ExistingCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table that a command works on, and the running cluster that has it. */
final class TableOptions {
  @Parameters(index = "0", paramLabel = "KEYSPACE.TABLE", description = "The entity table.")
  String name = "";

  @Option(
      names = "--contact-point",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description = "A node of the cluster.")
  List<String> contactPoints = new ArrayList<>();

  @Option(
      names = "--datacenter",
      paramLabel = "NAME",
      description = "The local data centre (default: that of the contact points).")
  @Nullable String datacenter;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The Java driver's configuration file: contact points, authentication, TLS.")
  @Nullable Path config;

  /** Runs {@code work} on the table opened read-only, which creates nothing. */
  <R> R read(Function<IndexedTable<EntityRow>, R> work) {
    return connected(
        (builder, primaryKey) -> {
          try (IndexedTable<EntityRow> table = builder.openReadOnly()) {
            return work.apply(table);
          }
        });
  }

  /** Opening a table for writing creates helper tables, so {@code check} may refuse before that. */
  <R> R write(Consumer<Maintenance> check, Function<Maintenance, R> work) {
    return connected(
        (builder, primaryKey) -> {
          try (IndexedTable<EntityRow> table = builder.openReadOnly()) {
            check.accept(table.maintenance());
          }
          try (IndexedTable<EntityRow> table = builder.open()) {
            return work.apply(table.maintenance());
          }
        });
  }

  /** Runs {@code work} on a table that has indexes, and gives it the primary key's columns. */
  <R> R writeEntities(BiFunction<IndexedTable<EntityRow>, List<ColumnMetadata>, R> work) {
    return connected(
        (builder, primaryKey) -> {
          try (IndexedTable<EntityRow> table = builder.openReadOnly()) {
            requireIndexes(table.maintenance(), List.of());
          }
          try (IndexedTable<EntityRow> table = builder.open()) {
            return work.apply(table, primaryKey.get());
          }
        });
  }

  /** Refuses unless the table has an index, and has each of those named. */
  void requireIndexes(Maintenance maintenance, List<String> wanted) {
    List<String> known = maintenance.list().stream().map(IndexInfo::name).distinct().toList();
    if (known.isEmpty() || !known.containsAll(wanted)) {
      throw new CommandException(
          name
              + (known.isEmpty()
                  ? " has no index"
                  : " has the indexes "
                      + known
                      + ", and not "
                      + wanted.stream().filter(index -> !known.contains(index)).toList()));
    }
  }

  private <R> R connected(
      BiFunction<TableBuilder<EntityRow>, Supplier<List<ColumnMetadata>>, R> work) {
    List<String> parts =
        Splitter.on('.').trimResults(com.google.common.base.CharMatcher.is('"')).splitToList(name);
    if (parts.size() != 2 || parts.contains("")) {
      throw new CommandException("Name the table as KEYSPACE.TABLE, not '" + name + "'");
    } else if (contactPoints.isEmpty() && config == null) {
      throw new CommandException(
          "Say which cluster has "
              + name
              + ", with --contact-point or --config; the command 'node' starts one to try");
    }
    try (Cluster cluster =
            ExistingCluster.reach(
                contactPoints.stream().map(Addresses::parse).toList(), datacenter, config);
        CqlSession session = cluster.connect()) {
      return work.apply(
          Widerow.on(session).table(parts.get(0), parts.get(1), EntityRow.class),
          () ->
              named(parts.get(1), named(parts.get(0), session.getMetadata()::getKeyspace)::getTable)
                  .getPrimaryKey());
    }
  }

  /** As the library, which has found it already: by its exact name, or else in lower case. */
  private static <T> T named(String name, Function<CqlIdentifier, Optional<T>> lookUp) {
    return lookUp
        .apply(CqlIdentifier.fromInternal(name))
        .or(() -> lookUp.apply(CqlIdentifier.fromCql(name)))
        .orElseThrow();
  }
}
