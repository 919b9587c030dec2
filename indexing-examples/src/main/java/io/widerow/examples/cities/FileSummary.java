package io.widerow.examples.cities;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over a cities file, which counts its lines and finds a malformed line before
 * anything is written.
 */
public final class FileSummary {
  private final Multiset<String> gaps = LinkedHashMultiset.create();
  private long lines;

  private FileSummary() {}

  public static FileSummary of(Path file) {
    FileSummary summary = new FileSummary();
    try (Stream<City> cities = CitiesFile.read(file)) {
      cities.forEach(summary::count);
    }
    return summary;
  }

  public long lines() {
    return lines;
  }

  /** A warning for each indexed field that some lines lack, so that a misspelling is noticed. */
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
