package io.widerow.spring.shop;

import org.springframework.data.annotation.Version;
import org.springframework.data.cassandra.core.cql.PrimaryKeyType;
import org.springframework.data.cassandra.core.mapping.PrimaryKey;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyClass;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyColumn;
import org.springframework.data.cassandra.core.mapping.Table;

/** A versioned entity with a primary key class, whose indexes a bean declares. */
@Table("reviews")
public record Review(@PrimaryKey Key key, String author, int stars, @Version Long version) {
  @PrimaryKeyClass
  public record Key(
      @PrimaryKeyColumn(type = PrimaryKeyType.PARTITIONED) int product,
      @PrimaryKeyColumn(name = "review_no", ordinal = 1) int number) {}

  static Review of(int product, int number, String author, int stars) {
    return new Review(new Key(product, number), author, stars, null);
  }
}
