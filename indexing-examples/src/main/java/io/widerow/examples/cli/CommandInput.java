package io.widerow.examples.cli;

import static io.widerow.query.Condition.where;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.query.Condition;
import io.widerow.query.Where;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Turns the text of arguments into key parts, layouts and conditions. */
final class CommandInput {
  static final String MODIFIERS =
      "desc, ignore-case, ignore-accents, elements, keys, entries, words, substrings, properties or point=LONGITUDE";

  private static final Pattern CONDITION =
      Pattern.compile("(.+?)(<=|>=|\\^=|\\$=|\\*=|~=|@=|!=|=|<|>)(.*)", Pattern.DOTALL);
  private static final Pattern PLACE =
      Pattern.compile("([^,=<>]+),([^,=<>]+) (within|withinBox|nearestTo) ([^=<>]*)");

  private CommandInput() {}

  /** What the library refuses as an illegal argument is here the user's mistake, not a bug. */
  static <T> T checked(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CommandException(String.valueOf(e.getMessage()), e);
    }
  }

  static KeyPart[] parts(List<String> texts) {
    return checked(() -> texts.stream().map(KeyPart::parse).toArray(KeyPart[]::new));
  }

  static Layout layout(String text) {
    List<String> words = Splitter.on(':').splitToList(text);
    try {
      return switch (words.size() == 2 ? words.get(0) + ":" : text) {
        case "ranges" -> Layout.ranges();
        case "wide-row" -> Layout.wideRow();
        case "by-value" -> Layout.byValue();
        case "hashed:" -> Layout.hashed(Integer.parseInt(words.get(1)));
        case "prefix:" -> Layout.bucketedByPrefix(Integer.parseInt(words.get(1)));
        case "time:" -> Layout.bucketedByTime(Duration.parse(words.get(1)));
        default -> throw unknownLayout(text);
      };
    } catch (NumberFormatException | DateTimeParseException e) {
      throw unknownLayout(text);
    }
  }

  private static CommandException unknownLayout(String text) {
    return new CommandException(
        "A layout is ranges, wide-row, by-value, hashed:16, prefix:2 or time:P1D, not '"
            + text
            + "'");
  }

  /** All must hold. A value is the text after the operator, converted to its column's type. */
  static Condition conditions(List<String> texts) {
    return checked(
        () ->
            texts.stream()
                .map(CommandInput::condition)
                .reduce(Condition::and)
                .orElseGet(Condition::all));
  }

  private static Condition condition(String text) {
    return text.startsWith("!") ? Condition.not(comparison(text.substring(1))) : comparison(text);
  }

  private static Condition comparison(String text) {
    java.util.regex.Matcher place = PLACE.matcher(text);
    if (place.matches()) {
      return place(
          place.group(1),
          place.group(2),
          place.group(3),
          Splitter.on(',').trimResults().splitToList(place.group(4)));
    }
    java.util.regex.Matcher terms = CONDITION.matcher(text);
    if (!terms.matches()) {
      throw new CommandException(
          "A condition is a column, one of = != < <= > >= ^= $= *= @= ~=, and a value, such as city=Oslo; not '"
              + text
              + "'");
    }
    Where subject = where(terms.group(1).strip());
    // Spaces are part of the value, unless the operator is set off by one on each side.
    String value =
        terms.group(1).endsWith(" ") ? terms.group(3).replaceFirst("^ ", "") : terms.group(3);
    return switch (terms.group(2)) {
      case "<" -> subject.lessThan(value);
      case "<=" -> subject.atMost(value);
      case ">" -> subject.greaterThan(value);
      case ">=" -> subject.atLeast(value);
      case "^=" -> subject.startsWith(value);
      case "$=" -> subject.endsWith(value);
      case "*=" -> subject.containsText(value);
      case "!=" -> subject.isNot(value);
      case "@=" -> subject.contains(value);
      case "~=" -> subject.hasWords(value);
      default -> subject.is(value);
    };
  }

  /** {@code test} is the name of a method of {@link Where}, and {@code texts} are its numbers. */
  static Condition place(String latitude, String longitude, String test, List<String> texts) {
    Where point = where(KeyPart.point(latitude.strip(), longitude.strip()));
    double[] numbers =
        texts.stream()
            .map(Doubles::tryParse)
            .filter(Objects::nonNull)
            .mapToDouble(n -> n)
            .toArray();
    return switch (numbers.length == texts.size() ? test + numbers.length : "") {
      case "within3" -> point.within(numbers[0], numbers[1], numbers[2]);
      case "withinBox4" -> point.withinBox(numbers[0], numbers[1], numbers[2], numbers[3]);
      case "nearestTo2" -> point.nearestTo(numbers[0], numbers[1]);
      default ->
          throw new CommandException(
              "A place takes numbers: within LAT,LON,METRES, withinBox SOUTH,WEST,NORTH,EAST or nearestTo LAT,LON; not "
                  + test
                  + " "
                  + String.join(",", texts));
    };
  }
}
