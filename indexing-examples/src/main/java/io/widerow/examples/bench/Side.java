package io.widerow.examples.bench;

import io.widerow.compare.Contender;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import java.util.List;
import java.util.Locale;

/** A loaded table of the benchmark. Cases share them, since loading takes most of a run. */
enum Side {
  COVERING(Contender.WIDEROW, Indexes.COVERING),
  BLIND(Contender.WIDEROW, Indexes.BLIND),
  BUCKETED(Contender.WIDEROW, List.of(Indexes.BY_PREFIX)),
  FOUR_PARTITIONS(
      Contender.WIDEROW,
      List.of(Index.named("by_score").on("score").layout(Layout.hashed(4)).coveringAll().build())),
  SAI(Contender.SAI, Indexes.BLIND),
  SASI(Contender.SASI, List.of(Indexes.BY_PREFIX)),
  VIEW(Contender.VIEW, List.of(Indexes.BY_CATEGORY)),
  HAND_COVERING(Contender.HAND_KEPT, Indexes.COVERING),
  HAND_KEYS(Contender.HAND_KEPT, Indexes.BLIND);

  private static final class Indexes {
    static final Index BY_PREFIX =
        Index.named("by_name").on("name").layout(Layout.bucketedByPrefix(2)).coveringAll().build();
    static final Index BY_CATEGORY =
        Index.named("by_category")
            .partitionBy("category")
            .orderBy(KeyPart.desc("score"))
            .coveringAll()
            .build();
    static final List<Index> COVERING =
        List.of(
            Index.named("by_name").partitionBy("name").coveringAll().build(),
            BY_CATEGORY,
            Index.named("by_score").on("score").coveringAll().build());
    static final List<Index> BLIND =
        List.of(
            Index.named("by_name").partitionBy("name").build(),
            Index.named("by_category").on("category").build(),
            Index.named("by_score").on("score").build());
  }

  final Contender contender;

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
  final List<Index> indexes;

  Side(Contender contender, List<Index> indexes) {
    this.contender = contender;
    this.indexes = indexes;
  }

  String table() {
    return "t_" + name().toLowerCase(Locale.ROOT);
  }
}
