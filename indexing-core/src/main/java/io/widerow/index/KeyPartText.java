package io.widerow.index;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.widerow.query.Expression;
import java.util.List;
import java.util.Locale;

/** A key part as people type it. */
final class KeyPartText {
  private static final String POINT = "point=";
  private static final String MODIFIERS =
      "desc, ignore-case, ignore-accents, elements, keys, entries, words, substrings, properties or point=LONGITUDE";

  private KeyPartText() {}

  /** {@code PATH[:MODIFIER]...} */
  static KeyPart parse(String text) {
    List<String> words = Splitter.on(':').trimResults().splitToList(text);
    Expression.Selector selector = KeyPart.Selector.VALUE;
    String longitude = null;
    for (String word : Iterables.skip(words, 1)) {
      switch (word.startsWith(POINT) ? POINT : word) {
        case POINT -> {
          selector = KeyPart.Selector.POINT;
          longitude = word.substring(POINT.length());
        }
        case "asc", "desc", "ignore-case", "ignore-accents" -> {}
        case "elements", "keys", "entries", "words", "substrings", "properties" ->
            selector = KeyPart.Selector.valueOf(word.toUpperCase(Locale.ROOT));
        default ->
            throw new IllegalArgumentException(
                "In '" + text + "', '" + word + "' is not one of " + MODIFIERS);
      }
    }
    List<String> modifiers = words.subList(1, words.size());
    return new KeyPart(
        words.get(0),
        selector,
        modifiers.contains("ignore-case") || selector == KeyPart.Selector.WORDS,
        modifiers.contains("ignore-accents"),
        modifiers.contains("desc"),
        longitude);
  }
}
