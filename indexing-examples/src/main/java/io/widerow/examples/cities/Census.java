package io.widerow.examples.cities;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A first pass over a cities file: it finds a malformed line before anything is written. */
public final class Census {
  private final Multiset<String> gaps = LinkedHashMultiset.create();
  private long lines;

  private Census() {}

  public static Census of(Path file) {
    Census census = new Census();
    try (Stream<City> cities = CitiesFile.read(file)) {
      cities.forEach(census::count);
    }
    return census;
  }

  public long lines() {
    return lines;
  }

  /** One for each indexed field that some lines lack: a misspelt field must not pass unseen. */
  public List<String> warnings() {
    if (lines == 0) {
      return List.of("the file holds no places");
    }
    return gaps.entrySet().stream()
        .map(
            gap ->
                String.format(
                    Locale.ROOT,
                    "\"%s\" is missing on %,d of %,d lines, which match no question about it",
                    gap.getElement(),
                    gap.getCount(),
                    lines))
        .toList();
  }

  private void count(City city) {
    lines++;
    note("name", city.name());
    note("country", city.country());
    note("population", city.population());
    note("location.lat", city.location() == null ? null : city.location().lat());
  }

  private void note(String field, @Nullable Object value) {
    if (value == null) {
      gaps.add(field);
    }
  }
}
