package io.widerow.examples.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Explains a syntax error to the person who wrote the file. */
public final class JsonErrors {
  // Jackson tells these mistakes apart only by its messages, which are written for programmers.
  private static final ImmutableMap<String, String> MISTAKES =
      ImmutableMap.of(
          "character \\('[/#]'", "it has a comment",
          "character \\('[}\\]]'.*(start field name|expected a value)",
              "it has a comma after the last item",
          "character \\('''|start field name", "a name or a text needs straight double quotes",
          "^Unexpected end-of-input", "it ends too early",
          "^Trailing token", "it goes on after its first value");

  private JsonErrors() {}

  /** The cause, as a clause without the place. */
  public static String cause(JsonProcessingException failure) {
    String message = failure.getOriginalMessage();
    return MISTAKES.entrySet().stream()
        .filter(mistake -> Pattern.compile(mistake.getKey()).matcher(message).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(message.replaceAll("(: enable `| \\(for \\w+ starting at).*|, from `.*`", ""));
  }
}
