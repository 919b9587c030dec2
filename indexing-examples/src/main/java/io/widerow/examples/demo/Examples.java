package io.widerow.examples.demo;

import com.google.common.collect.ImmutableList;
import java.util.Optional;

/** The registry of examples. Each is one file that needs nothing but the library. */
public final class Examples {
  public static final Example TOUR = new Example("tour", "The main features", Tour::run);

  public static final ImmutableList<Example> ALL =
      ImmutableList.of(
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

  public static Optional<Example> named(String name) {
    return ALL.stream().filter(example -> example.name().equals(name)).findFirst();
  }
}
