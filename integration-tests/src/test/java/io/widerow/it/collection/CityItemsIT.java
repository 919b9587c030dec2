package io.widerow.it.collection;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.examples.cities.CitiesFile;
import io.widerow.examples.cities.City;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Places as JSON items, a container to a country: generated, or from {@code -Dwiderow.cities=FILE}.
 */
class CityItemsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @Test
  void searchesOnNamePopulationAndLatitudeMatchAScan() {
    ListMultimap<String, JsonNode> countries =
        Multimaps.index(places(), place -> place.path("country").asText());
    try (IndexedCollections items =
        Widerow.on(keyspace.session()).collections(keyspace.name(), "places")) {
      for (List<JsonNode> some : Iterables.partition(countries.values(), 1000)) {
        CompletableFuture.allOf(
                some.stream()
                    .map(
                        place ->
                            items
                                .collection(place.path("country").asText(), "places")
                                .putAsync(id(place), place)
                                .toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new))
            .join();
      }
      countries
          .asMap()
          .forEach(
              (country, places) -> {
                ItemCollection container = items.collection(country, "places");
                String name = places.iterator().next().path("name").asText();
                check(
                    container.find(where("name").is(name)),
                    places,
                    "/name",
                    value -> value.asText().equals(name));
                check(
                    container.find(where("name").startsWith("São ")),
                    places,
                    "/name",
                    value -> value.asText().startsWith("São "));
                check(
                    container.find(where("population").between(1_000_000, 2_000_000)),
                    places,
                    "/population",
                    value -> value.asLong() >= 1_000_000 && value.asLong() < 2_000_000);
                check(
                    container.find(where("location.lat").between(-1, 1)),
                    places,
                    "/location/lat",
                    value -> value.asDouble() >= -1 && value.asDouble() < 1);
              });
    }
  }

  private static void check(
      Find<Item> search, Collection<JsonNode> places, String pointer, Predicate<JsonNode> matches) {
    Comparator<JsonNode> order =
        Comparator.<JsonNode>comparingDouble(
                place -> place.at(pointer).isNumber() ? place.at(pointer).asDouble() : 0)
            .thenComparing(place -> place.at(pointer).asText())
            .thenComparing(CityItemsIT::id);
    assertThat(search.map(Item::id).list())
        .isEqualTo(
            places.stream()
                .filter(place -> matches.test(place.at(pointer)))
                .sorted(order)
                .map(CityItemsIT::id)
                .toList());
  }

  private static String id(JsonNode place) {
    return place.path("id").asText();
  }

  private static List<JsonNode> places() {
    ObjectMapper json = new ObjectMapper();
    String file = System.getProperty("widerow.cities");
    if (file != null) {
      try (Stream<City> cities = CitiesFile.read(Path.of(file))) {
        return cities.<JsonNode>map(json::valueToTree).toList();
      }
    }
    Random random = new Random(3);
    return IntStream.range(0, 600)
        .<JsonNode>mapToObj(
            id ->
                json.valueToTree(
                    Map.of(
                        "id",
                        id,
                        "name",
                        (id % 3 == 0 ? "São " : "Sao ") + random.nextInt(40),
                        "country",
                        "C" + id % 5,
                        "population",
                        250_000 * random.nextInt(12),
                        "location",
                        Map.of("lat", random.nextInt(-12, 12) / 4.0))))
        .toList();
  }
}
