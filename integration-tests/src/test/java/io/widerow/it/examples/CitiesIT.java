package io.widerow.it.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.TestKeyspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The {@code cities} command of the examples jar, as a user runs it. */
class CitiesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @TempDir Path folder;

  private record Place(long id, String name, String country, long population, double lat) {
    String json() {
      return "{\"id\":%s,\"name\":\"%s\",\"country\":\"%s\",\"population\":%s,\"location\":{\"lat\":%s,\"lon\":0}}\n"
          .formatted(id, name, country, population, lat);
    }
  }

  @Test
  void everyAnswerEqualsAScanOfTheLastLineOfEachId() throws IOException {
    Path file = folder.resolve("cities.jsonl.gz");
    Map<Long, Place> last = new HashMap<>();
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      for (Place place : placesWithTiesAndRepeatedIds()) {
        out.write(place.json().getBytes(UTF_8));
        last.put(place.id(), place);
      }
    }
    Collection<Place> all = last.values();

    var result = cities(file, "--json");

    assertThat(result.exitCode()).as(result.stderr()).isZero();
    assertThat(result.stderr()).contains("Loading 100%");
    assertThat(result.stdout().lines())
        .containsExactly(
            line("equal", scan(all, p -> p.name.equals("Springfield"), comparing(Place::name))),
            line("prefix", scan(all, p -> p.name.startsWith("São "), comparing(Place::name))),
            line(
                "population",
                scan(
                    all,
                    p -> p.population >= 1_000_000 && p.population < 2_000_000,
                    comparing(Place::population))),
            line("latitude", scan(all, p -> p.lat >= -1 && p.lat < 1, comparing(Place::lat))),
            line(
                "largest",
                scan(all, p -> p.country.equals("BR"), comparing(Place::population).reversed())
                    .subList(0, 10)),
            // All are on one meridian, north of the origin.
            line("nearest", scan(all, p -> true, comparing(Place::lat)).subList(0, 10)));
    assertThat(exists(keyspaceOf(result))).isFalse();
  }

  @Test
  void aRunSeesNoneOfTheRowsThatAnEarlierOneKept() throws IOException {
    Path earlier =
        Files.writeString(
            folder.resolve("a.jsonl"), new Place(1, "Springfield", "BR", 1_500_000, 0).json());
    Path later =
        Files.writeString(
            folder.resolve("b.jsonl"), "{\"id\":2,\"name\":\"Springfield\",\"country\":\"BR\"}");

    var first = cities(earlier, "--keep");
    try {
      var second = cities(later, "--json");

      assertThat(first.stdout())
          .contains("name is \"Springfield\": 1 found", "1  \"Springfield\", population 1,500,000");
      assertThat(exists(keyspaceOf(first))).isTrue();
      assertThat(second.stderr()).contains("warning: \"population\" is missing on 1 of 1 lines");
      assertThat(second.stdout().lines())
          .containsExactly(
              line("equal", List.of(2L)),
              line("prefix", List.of()),
              line("population", List.of()),
              line("latitude", List.of()),
              line("largest", List.of()),
              line("nearest", List.of()));
    } finally {
      keyspace.ddl("DROP KEYSPACE " + keyspaceOf(first));
    }
  }

  @Test
  void aMalformedLineIsReportedBeforeTheClusterIsTouched() throws IOException {
    Path file =
        Files.writeString(folder.resolve("bad.jsonl"), "{\"id\":1}\n{\"id\":2,\n{\"id\":3}\n");

    var result = cities(file, "--json");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stdout()).isEmpty();
    assertThat(result.stderr().lines())
        .containsExactly("error: " + file + ", line 2: the line ends before its JSON object does");
  }

  private static List<Place> placesWithTiesAndRepeatedIds() {
    Random random = new Random(7);
    List<Place> places = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      places.add(
          new Place(
              random.nextInt(400) - 50,
              pick(
                  random,
                  "Springfield",
                  "springfield",
                  "Springfields",
                  "São Paulo",
                  "São Luís",
                  "São",
                  "Sao Paulo",
                  "são José"),
              pick(random, "BR", "NO", "br"),
              pick(random, 0, 999_999, 1_000_000, 1_500_000, 1_999_999, 2_000_000),
              pick(random, -1.5, -1.0, -0.25, 0.0, 0.999, 1.0)));
    }
    return places;
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<Long> scan(
      Collection<Place> places, Predicate<Place> matches, Comparator<Place> order) {
    List<Long> ids =
        places.stream()
            .filter(matches)
            .sorted(order.thenComparing(Place::id))
            .map(Place::id)
            .toList();
    assertThat(ids).hasSizeGreaterThan(10);
    return ids;
  }

  private static String line(String question, List<Long> ids) {
    return "{\"question\":\"%s\",\"ids\":%s}".formatted(question, ids.toString().replace(" ", ""));
  }

  private static ChildProcess.Result cities(Path file, String option) {
    return ChildProcess.examples(
            "cities", file.toString(), option, "--contact-point", keyspace.contactPoint())
        .jvmOptions("-Xmx256m")
        .run();
  }

  private static String keyspaceOf(ChildProcess.Result result) {
    return Pattern.compile("widerow_cities_\\w+")
        .matcher(result.stderr())
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(result))
        .group();
  }

  private static boolean exists(String name) {
    return keyspace
            .session()
            .execute("SELECT * FROM system_schema.keyspaces WHERE keyspace_name = ?", name)
            .one()
        != null;
  }
}
