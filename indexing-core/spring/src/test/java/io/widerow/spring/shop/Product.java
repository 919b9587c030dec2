package io.widerow.spring.shop;

import io.widerow.spring.WiderowIndex;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.core.mapping.CassandraType;
import org.springframework.data.cassandra.core.mapping.Column;
import org.springframework.data.cassandra.core.mapping.Embedded;
import org.springframework.data.cassandra.core.mapping.Table;
import org.springframework.data.cassandra.core.mapping.UserDefinedType;

/** An entity with most of what Spring Data can map. */
@Table("products")
@WiderowIndex(name = "by_price", partitionBy = "category", orderBy = "price")
@WiderowIndex(name = "newest", partitionBy = "category", orderBy = "added:desc", covering = "name")
@WiderowIndex(name = "by_name", orderBy = "name:ignore-case")
@WiderowIndex(name = "by_name_part", orderBy = "name:substrings")
@WiderowIndex(name = "by_grade", orderBy = "grade")
@WiderowIndex(name = "by_tag", partitionBy = "tags:elements")
@WiderowIndex(name = "by_country", partitionBy = "maker.country")
@WiderowIndex(name = "by_place", orderBy = "place.lat:point=place.lon")
public record Product(
    @Id int id,
    Category category,
    String name,
    @Column("price_cents") int price,
    @CassandraType(type = CassandraType.Name.INT) Grade grade,
    Set<String> tags,
    Maker maker,
    @Embedded.Empty(prefix = "at_") Place place,
    LocalDateTime added,
    String note) {
  public enum Category {
    GARDEN,
    KITCHEN,
    OFFICE
  }

  public enum Grade {
    LOW,
    FAIR,
    HIGH
  }

  @UserDefinedType("maker")
  public record Maker(String name, @Column("made_in") String country) {}

  public record Place(Double lat, Double lon) {}

  /** Prices, names and times all differ, so every order has one right answer. */
  static List<Product> sample(int count) {
    Random random = new Random(14);
    List<Integer> prices = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(prices, random);
    List<String> names = List.of("Kettle", "kettle", "Spade", "Lamp", "Pan");
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                new Product(
                    id,
                    Category.values()[id % 3],
                    names.get(random.nextInt(names.size())) + " " + id,
                    10 * prices.get(id),
                    Grade.values()[random.nextInt(3)],
                    id % 4 == 0 ? null : Set.of("t" + random.nextInt(3), "all"),
                    id % 5 == 0 ? null : new Maker("m" + id, random.nextBoolean() ? "NO" : "BR"),
                    id % 7 == 6 ? new Place(null, null) : new Place(60.0, 10 + id / 100.0),
                    LocalDateTime.of(2026, 1, 1, 0, 0).plusHours(id),
                    id % 10 == 0 ? "rare" : null))
        .toList();
  }
}
