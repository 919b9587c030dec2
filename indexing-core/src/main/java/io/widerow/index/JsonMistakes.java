package io.widerow.index;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import java.util.Map;

/** Says what is wrong with JSON that a person wrote, since Jackson's words are about Jackson. */
final class JsonMistakes {
  private static final ImmutableMap<JsonReadFeature, String> HABITS =
      ImmutableMap.of(
          JsonReadFeature.ALLOW_TRAILING_COMMA, "has a comma after the last item",
          JsonReadFeature.ALLOW_JAVA_COMMENTS, "has a comment",
          JsonReadFeature.ALLOW_YAML_COMMENTS, "has a comment",
          JsonReadFeature.ALLOW_SINGLE_QUOTES, "has text in single quotes",
          JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, "has a field name without double quotes");

  private JsonMistakes() {}

  static String describe(ObjectMapper mapper, String text, JsonProcessingException failure) {
    JsonLocation place = failure.getLocation();
    return cause(mapper, text, failure)
        + (place == null
            ? ""
            : ", near line " + place.getLineNr() + ", column " + place.getColumnNr());
  }

  private static String cause(ObjectMapper mapper, String text, JsonProcessingException failure) {
    String message = failure.getOriginalMessage();
    if (failure instanceof JsonEOFException) {
      return "it ends too early";
    } else if (failure instanceof StreamConstraintsException) {
      return "it is nested too deeply or holds too long a value";
    } else if (message.startsWith("Duplicate field ")) {
      return "the field " + message.substring(16).replace('\'', '"') + " is given twice";
    }
    // The habit at fault is the one whose tolerance gets the parser further.
    long stop = offset(failure);
    for (Map.Entry<JsonReadFeature, String> habit : HABITS.entrySet()) {
      if (reach(mapper, text, habit.getKey()) > stop) {
        return "it " + habit.getValue();
      }
    }
    return "it has a syntax error";
  }

  private static long reach(ObjectMapper mapper, String text, JsonReadFeature tolerated) {
    try {
      mapper.reader().with(tolerated).readTree(text);
      return Long.MAX_VALUE;
    } catch (JsonProcessingException e) {
      return offset(e);
    }
  }

  private static long offset(JsonProcessingException failure) {
    return failure.getLocation() == null ? 0 : failure.getLocation().getCharOffset();
  }
}
