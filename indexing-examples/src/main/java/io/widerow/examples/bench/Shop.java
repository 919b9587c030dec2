package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.compare.RowModel;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** The entity of the searches that need a second common value, or a place. */
public record Shop(long id, String chain, double lat, double lon, String name, String town) {
  static final String DEFINITION =
      "(id bigint PRIMARY KEY, chain text, lat double, lon double, name text, town text)";
  static final RowModel<Shop> MODEL = new RowModel<>(Shop.class, Shop::of, Shop::get);
  static final int NAME_LENGTH = 8;

  /** The shops are spread evenly over a square with sides of this many degrees, on the equator. */
  static final double DEGREES = 10;

  private static final int CHAINS = 20;
  private static final int TOWNS = 25;

  static List<Shop> generated(int count, long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    return LongStream.range(0, count)
        .mapToObj(
            id ->
                new Shop(
                    id,
                    "chain" + random.nextInt(CHAINS),
                    random.nextDouble(DEGREES),
                    random.nextDouble(DEGREES),
                    new String(random.ints(NAME_LENGTH, 'a', 'a' + 20).toArray(), 0, NAME_LENGTH),
                    "town" + random.nextInt(TOWNS)))
        .toList();
  }

  private static Shop of(Row row) {
    return new Shop(
        row.getLong(0),
        requireNonNull(row.getString(1)),
        row.getDouble(2),
        row.getDouble(3),
        requireNonNull(row.getString(4)),
        requireNonNull(row.getString(5)));
  }

  private Object get(String column) {
    return switch (column) {
      case "id" -> id;
      case "chain" -> chain;
      case "lat" -> lat;
      case "lon" -> lon;
      case "name" -> name;
      case "town" -> town;
      default -> throw new IllegalArgumentException(column);
    };
  }
}
