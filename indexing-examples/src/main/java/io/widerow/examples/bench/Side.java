package io.widerow.examples.bench;

import io.widerow.compare.Contender;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import java.util.List;
import java.util.Locale;

/** A loaded table of the benchmark. Cases share them, since loading takes most of a run. */
enum Side {
  COVERING(Contender.WIDEROW, Indexes.COVERING),
  BLIND(Contender.WIDEROW, Indexes.BLIND),
  BY_NAME(Contender.WIDEROW, List.of(Indexes.BY_PREFIX)),
  QUEUE(Contender.WIDEROW, List.of(JobQueue.INDEX)),
  SAI_QUEUE(Contender.SAI, List.of(Index.named("by_status").on("category").build())),
  SAI(Contender.SAI, Indexes.BLIND),
  SASI(Contender.SASI, List.of(Indexes.BY_PREFIX)),
  VIEW(Contender.VIEW, List.of(Indexes.BY_CATEGORY)),
  HAND_COVERING(Contender.HAND_KEPT, Indexes.COVERING),
  HAND_KEYS(Contender.HAND_KEPT, Indexes.BLIND),
  SHOPS(Contender.WIDEROW, Indexes.SHOPS),
  SHOPS_SAI(Contender.SAI, Indexes.SHOPS),
  SHOP_NAMES(Contender.WIDEROW, Indexes.SHOP_NAMES),
  SHOP_NAMES_SASI(Contender.SASI, Indexes.SHOP_NAMES);

  private static final class Indexes {
    static final Index BY_PREFIX = Index.named("by_name").on("name").coveringAll().build();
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
    static final List<Index> SHOPS =
        List.of(
            Index.named("by_chain").partitionBy("chain").coveringAll().build(),
            Index.named("by_town").partitionBy("town").coveringAll().build(),
            Index.named("by_place").on(KeyPart.point("lat", "lon")).coveringAll().build());
    static final List<Index> SHOP_NAMES =
        List.of(Index.named("by_name").on(KeyPart.substrings("name")).coveringAll().build());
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

  /** Whether its entities are {@link Shop}s, and not {@link Member}s. */
  boolean holdsShops() {
    return name().startsWith("SHOP");
  }

  boolean isQueue() {
    return this == QUEUE || this == SAI_QUEUE;
  }

  String table() {
    return "t_" + name().toLowerCase(Locale.ROOT);
  }
}
