package io.widerow.it.contract;

import static io.widerow.query.Condition.where;

import io.widerow.query.Condition;
import io.widerow.query.Where;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A condition for the engine, and the same one in plain Java.
 *
 * @param fails whether its negation holds; with a null, neither may
 */
record Criterion(
    Condition condition,
    Predicate<Map<String, Object>> test,
    Predicate<Map<String, Object>> fails) {
  Criterion and(Criterion other) {
    return new Criterion(
        condition.and(other.condition), test.and(other.test), fails.or(other.fails));
  }

  Criterion or(Criterion other) {
    return new Criterion(
        condition.or(other.condition), test.or(other.test), fails.and(other.fails));
  }

  Criterion negated() {
    return new Criterion(Condition.not(condition), /* test= */ fails, /* fails= */ test);
  }

  static Criterion in(Subject subject, List<?> values) {
    return matching(
        subject,
        where(subject.part()).in(values),
        held -> values.stream().anyMatch(value -> subject.compare(held, value) == 0));
  }

  static Criterion isNull(Subject subject) {
    Predicate<Map<String, Object>> hasValue = row -> subject.anyValue(row, any -> true);
    return new Criterion(where(subject.part()).isNull(), hasValue.negate(), hasValue);
  }

  /** An equality, or an IN of up to four values, or now and then of none. */
  static Criterion points(Subject subject, Random random) {
    int count = random.nextBoolean() ? 1 : random.nextInt(30) == 0 ? 0 : 2 + random.nextInt(3);
    return in(
        subject, Stream.generate(() -> pick(subject.samples(), random)).limit(count).toList());
  }

  static Criterion range(Subject subject, Random random) {
    Where of = where(subject.part());
    Object low = pick(subject.samples(), random);
    Object high = pick(subject.samples(), random);
    Predicate<Object> above = held -> subject.compare(held, low) > 0;
    Predicate<Object> below = held -> subject.compare(held, low) < 0;
    Predicate<Object> belowHigh = held -> subject.compare(held, high) < 0;
    Predicate<Object> aboveHigh = held -> subject.compare(held, high) > 0;
    return switch (random.nextInt(subject.holds(String.class) ? 13 : 11)) {
      case 0 -> matching(subject, of.lessThan(low), below);
      case 1 -> matching(subject, of.atMost(low), above.negate());
      case 2 -> matching(subject, of.greaterThan(low), above);
      case 3 -> matching(subject, of.atLeast(low), below.negate());
      case 4 -> matching(subject, of.between(low, high), below.negate().and(belowHigh));
      case 5 -> matching(subject, of.betweenInclusive(low, high), below.or(aboveHigh).negate());
      case 6 ->
          matching(subject, of.greaterThan(low), above)
              .and(matching(subject, of.atMost(high), aboveHigh.negate()));
      case 7 ->
          new Criterion(
              of.isNotNull(), /* test= */ isNull(subject).fails, /* fails= */ isNull(subject).test);
      case 8 -> matching(subject, of.isNot(low), above.or(below));
      case 9 ->
          matching(subject, of.notIn(low, high), above.or(below).and(belowHigh.or(aboveHigh)));
      case 10 -> {
        Criterion inside = matching(subject, of.between(low, high), below.negate().and(belowHigh));
        yield subject.isSingle() ? inside.negated() : inside;
      }
      default -> prefix(subject, low.toString(), random);
    };
  }

  private static Criterion prefix(Subject subject, String text, Random random) {
    int length = random.nextInt(text.codePointCount(0, text.length()) + 1);
    String start = text.substring(0, text.offsetByCodePoints(0, length));
    return matching(
        subject,
        where(subject.part()).startsWith(start),
        held -> subject.folded(held).startsWith(subject.folded(start)));
  }

  /** A condition on anything, whether an index could serve it or not. */
  static Criterion any(Random random) {
    Subject subject = pick(Subject.ALL, random);
    return switch (random.nextInt(10)) {
      case 8, 9 -> any(random).negated();
      case 0 -> isNull(subject);
      case 1, 2 -> any(random).or(any(random));
      case 3, 4 -> points(subject, random);
      default -> range(subject, random);
    };
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Criterion matching(Subject subject, Condition condition, Predicate<Object> test) {
    return new Criterion(
        condition,
        row -> subject.anyValue(row, test),
        row ->
            subject.isSingle()
                ? subject.anyValue(row, test.negate())
                : !subject.anyValue(row, test));
  }
}
