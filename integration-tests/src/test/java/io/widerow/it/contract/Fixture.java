package io.widerow.it.contract;

import static io.widerow.it.contract.Subject.AGE;
import static io.widerow.it.contract.Subject.CITY;
import static io.widerow.it.contract.Subject.ID;
import static io.widerow.it.contract.Subject.JOINED;
import static io.widerow.it.contract.Subject.NAME;
import static io.widerow.it.contract.Subject.ORG;
import static io.widerow.it.contract.Subject.STATUS;

import com.google.common.collect.Iterables;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A table with an index of every kind, all in one layout. */
@SuppressWarnings("ImmutableEnumChecker") // Its fields are records and unmodifiable lists.
enum Fixture {
  WIDE_ROW(Layout.wideRow(), "id", List.of(ID)),
  BY_VALUE(Layout.byValue(), "org, id", List.of(ORG, ID)),
  HASHED(Layout.hashed(5), "(org, id)", List.of(ORG, ID)),
  SHARDED(Layout.byValue().sharded(3), "id", List.of(ID)),
  HASHED_AND_SHARDED(Layout.hashed(2).sharded(2), "id, org", List.of(ID, ORG)),
  BUCKETED_BY_PREFIX(Layout.bucketedByPrefix(2), "org, id", List.of(ORG, ID)),
  BUCKETED_BY_TIME(Layout.bucketedByTime(Duration.ofDays(1)).sharded(2), "id", List.of(ID));

  static final String ADDRESS = "CREATE TYPE address (street text, zip int)";
  static final Criterion OPEN = Criterion.in(STATUS, List.of("open"));

  /** An index, and its parts in the tests' terms. */
  record Target(Index index, List<Subject> parts) {}

  private final Layout layout;
  private final String primaryKeyCql;
  private final List<Subject> primaryKey;

  Fixture(Layout layout, String primaryKeyCql, List<Subject> primaryKey) {
    this.layout = layout;
    this.primaryKeyCql = primaryKeyCql;
    this.primaryKey = primaryKey;
  }

  String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<Subject> primaryKey() {
    return primaryKey;
  }

  String createCql() {
    return """
        CREATE TABLE %s (org text, id int, name text, city text, age int, joined timestamp,
          status text, bio text, address frozen<address>, tags set<text>, marks list<int>,
          scores map<text, int>, note text, PRIMARY KEY (%s))"""
        .formatted(table(), primaryKeyCql);
  }

  /** Most are dynamic, because a table each would make DDL the bulk of the run. */
  List<Target> targets() {
    return List.of(
        target(Index.named("by_name"), NAME),
        target(dynamic("by_joined"), JOINED.flipped()),
        target(dynamic("by_status"), STATUS),
        target(dynamic("by_zip"), Subject.ZIP),
        target(dynamic("by_city_age"), CITY.flipped(), AGE),
        target(dynamic("by_age").covering("status", "tags"), AGE.flipped(), CITY, JOINED.flipped()),
        target(dynamic("open_by_city").onlyWhere(OPEN.condition()).coveringAll(), CITY, JOINED),
        target(dynamic("by_tag").covering("tags"), Subject.TAG, AGE),
        target(dynamic("by_status_mark"), STATUS, Subject.MARK.flipped()),
        target(dynamic("by_score_key"), Subject.SCORE_KEY),
        target(dynamic("by_score_entry"), Subject.SCORE_ENTRY),
        target(dynamic("by_word"), Subject.WORD),
        target(dynamic("by_key").coveringKeys(), primaryKey.get(0), AGE));
  }

  private static Index.Builder dynamic(String name) {
    return Index.named(name).dynamic();
  }

  /** A bucketed index is partitioned by whatever comes before its first part that can be cut. */
  private Target target(Index.Builder index, Subject... subjects) {
    List<Subject> parts = new ArrayList<>(List.of(subjects));
    int leading = 0;
    if (layout.isBucketed()) {
      Subject spare = layout.kind() == Layout.Kind.BUCKETED_BY_TIME ? JOINED : NAME.flipped();
      Class<?> type = spare.samples().get(0).getClass();
      if (parts.stream().noneMatch(part -> part.holds(type))) {
        parts.add(spare);
      }
      leading = Iterables.indexOf(parts, part -> part.holds(type));
    }
    KeyPart[] all = parts.stream().map(Subject::part).toArray(KeyPart[]::new);
    index.partitionBy(Arrays.copyOf(all, leading)).on(Arrays.copyOfRange(all, leading, all.length));
    return new Target(index.layout(layout).build(), parts);
  }
}
