package io.widerow.it.contract;

import static java.util.stream.Collectors.joining;

import io.widerow.examples.cities.CitiesFile;
import io.widerow.examples.cities.City;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The entity of the tests of searches and totals, with its data. */
public record Place(
    long id,
    String country,
    String region,
    String kind,
    String name,
    Long population,
    Double lat,
    Double lon) {
  static final String COLUMNS =
      "id bigint, country text, region text, kind text, name text, population bigint, lat double, lon double";

  private static final List<String> PIECES =
      List.of("an", "AN", "a", "São ", "sao ", "ç", "😀", "ville", "\0", "new-haven-on-", "%");

  /** Crowded at the poles, on the date line and in one town, with nulls and shared places. */
  static List<Place> random(int count, Random random) {
    List<Place> places = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      double[] spot = spot(random);
      places.add(
          new Place(
              id,
              Criterion.pick(List.of("BR", "FJ", "NO"), random),
              "r" + id / 40 % 3,
              "k" + Integer.numberOfTrailingZeros(random.nextInt()),
              random.nextInt(20) == 0
                  ? null
                  : Stream.generate(() -> Criterion.pick(PIECES, random))
                      .limit(random.nextInt(6))
                      .collect(joining()),
              random.nextInt(10) == 0 ? null : (Long) (random.nextInt(50) * (Long.MAX_VALUE / 50)),
              random.nextInt(25) == 0 ? null : (Double) spot[0],
              random.nextInt(25) == 0 ? null : (Double) spot[1]));
    }
    return places;
  }

  static double[] spot(Random random) {
    double sign = random.nextBoolean() ? 1 : -1;
    double near = random.nextInt(4) == 0 ? 0 : Math.pow(10, random.nextDouble(-6, 1));
    return switch (random.nextInt(4)) {
      case 0 -> new double[] {sign * (90 - near), random.nextDouble(-180, 180)};
      case 1 -> new double[] {random.nextInt(-2, 3), sign * (180 - near)};
      case 2 -> new double[] {59.9 + sign * near / 100, 10.7 + near * random.nextDouble() / 100};
      default -> new double[] {random.nextDouble(-90, 90), random.nextDouble(-180, 180)};
    };
  }

  /** Places of a file in the form that the {@code cities} command reads. */
  static List<Place> read(Path file) {
    try (Stream<City> cities = CitiesFile.read(file)) {
      return cities
          .map(
              city ->
                  new Place(
                      city.id(),
                      city.country(),
                      city.admin(),
                      city.kind(),
                      city.name(),
                      city.population(),
                      city.location().lat(),
                      city.location().lon()))
          .toList();
    }
  }

  boolean isLocated() {
    return lat != null && lon != null;
  }

  /** By Vincenty's formula for a sphere, which the engine does not use. */
  double metresTo(double latitude, double longitude) {
    double from = Math.toRadians(latitude);
    double to = Math.toRadians(lat);
    double east = Math.toRadians(lon - longitude);
    return 6_371_008.8
        * Math.atan2(
            Math.hypot(
                Math.cos(to) * Math.sin(east),
                Math.cos(from) * Math.sin(to) - Math.sin(from) * Math.cos(to) * Math.cos(east)),
            Math.sin(from) * Math.sin(to) + Math.cos(from) * Math.cos(to) * Math.cos(east));
  }
}
