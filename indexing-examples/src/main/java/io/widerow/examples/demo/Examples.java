package io.widerow.examples.demo;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.ImmutableList;
import io.widerow.examples.patterns.CompositeColumnsPattern;
import io.widerow.examples.patterns.ThreeTablePattern;
import io.widerow.examples.patterns.WideRowPattern;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The registry of examples. Each is one file that needs only the driver or the library. */
public final class Examples {
  public static final Example TOUR = new Example("tour", "The main features", Tour::run);

  public static final ImmutableList<Example> ALL =
      ImmutableList.of(
          plainCql("cql-wide-row", "a sorted set in one partition", WideRowPattern::demo),
          plainCql("cql-composite", "a key of several columns", CompositeColumnsPattern::demo),
          plainCql(
              "cql-three-table", "an index with no read before the write", ThreeTablePattern::demo),
          new Example("wide-row", "The members of a department, in one sorted row", WideRow::run),
          new Example("timeline", "Events by time UUID, in daily buckets", Timeline::run),
          new Example("one-to-one", "State names to codes, in one partition", OneToOne::run),
          new Example("one-to-few", "A few books for each seller", OneToFew::run),
          new Example("one-to-many", "A region's listings in date order", OneToMany::run),
          new Example("composite", "A key of several typed parts", Composite::run),
          new Example("dynamic-composite", "Indexes added with no DDL", DynamicComposite::run),
          new Example("three-table", "Entity, index and ledger, decoded", ThreeTable::run),
          new Example(
              "indexed-collections",
              "JSON items, searched within containers",
              JsonCollections::run),
          new Example("global", "The value as the partition key", Global::run),
          new Example("covering", "Answers from the index alone", CoveringIndex::run),
          new Example("keywords", "Search by word or word prefix", Keywords::run),
          new Example("unique", "One holder for each value", Unique::run),
          new Example(
              "native-comparison", "The same query on native indexes", NativeComparison::run));

  private Examples() {}

  private static Example plainCql(
      String name, String summary, BiConsumer<CqlSession, PrintStream> demo) {
    return new Example(
        name, "In plain CQL: " + summary, (session, keyspace, out) -> demo.accept(session, out));
  }

  public static Optional<Example> named(String name) {
    return ALL.stream().filter(example -> example.name().equals(name)).findFirst();
  }
}
