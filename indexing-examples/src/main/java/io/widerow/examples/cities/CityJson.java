package io.widerow.examples.cities;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/** Checks the fields of one line. Unknown fields are ignored; a wrong type is never coerced. */
final class CityJson {
  static final int MAX_TEXT = 1_000;

  private CityJson() {}

  /** Throws {@link IllegalArgumentException} with a message that names the field. */
  static City read(JsonNode json) {
    Long id = whole(json, "id");
    if (id == null) {
      throw new IllegalArgumentException("\"id\" is missing");
    }
    return new City(
        id,
        text(json, "name"),
        text(json, "country"),
        text(json, "admin"),
        text(json, "kind"),
        whole(json, "population"),
        location(json));
  }

  private static City.@Nullable Location location(JsonNode json) {
    if (!json.hasNonNull("location")) {
      return null;
    }
    JsonNode value = json.get("location");
    expect(value.isObject(), "location", "an object with \"lat\" and \"lon\"", value);
    return new City.Location(degrees(value, "lat"), degrees(value, "lon"));
  }

  private static @Nullable String text(JsonNode json, String field) {
    if (!json.hasNonNull(field)) {
      return null;
    }
    JsonNode value = json.get(field);
    expect(value.isTextual(), field, "text", value);
    String text = value.textValue();
    checkArgument(
        text.length() <= MAX_TEXT, "\"%s\" is longer than %s characters", field, MAX_TEXT);
    checkArgument(
        text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE),
        "\"%s\" holds half of a surrogate pair",
        field);
    // "ã" is one letter, whether it was saved as one code point or as two.
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Takes 1500.0 too: data frames write a column with gaps that way. */
  private static @Nullable Long whole(JsonNode json, String field) {
    if (!json.hasNonNull(field)) {
      return null;
    }
    JsonNode value = json.get(field);
    expect(
        value.canConvertToLong() && value.canConvertToExactIntegral(),
        field,
        "a whole number of at most 64 bits",
        value);
    return value.longValue();
  }

  private static @Nullable Double degrees(JsonNode json, String field) {
    if (!json.hasNonNull(field)) {
      return null;
    }
    JsonNode value = json.get(field);
    expect(value.isNumber() && Double.isFinite(value.doubleValue()), field, "a number", value);
    // Makes -0.0 the same place as 0.0.
    return value.doubleValue() + 0.0;
  }

  private static void expect(boolean holds, String field, String wanted, JsonNode found) {
    if (!holds) {
      throw new IllegalArgumentException(
          "\"%s\" must be %s, not %s"
              .formatted(field, wanted, Ascii.truncate(found.toString(), 40, "...")));
    }
  }
}
