package io.widerow.internal.index;

import io.widerow.internal.entity.Cells;
import io.widerow.query.Condition;
import io.widerow.query.Operator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A {@link Condition} bound to a table. */
public sealed interface Filter permits Match, Filter.Not, Filter.Group {
  boolean test(Cells cells);

  Stream<Match> matches();

  /** Whether every entity that passes this filter passes {@code other}. May miss some cases. */
  default boolean implies(Filter other) {
    if (other instanceof Group wanted && wanted.needsAll) {
      return wanted.members.stream().allMatch(this::implies);
    } else if (this instanceof Group given && !given.needsAll) {
      return given.members.stream().allMatch(member -> member.implies(other));
    } else if (other instanceof Group wanted && wanted.members.stream().anyMatch(this::implies)) {
      return true;
    } else if (this instanceof Group given) {
      return given.members.stream().anyMatch(member -> member.implies(other));
    }
    if (this instanceof Not given) {
      return other instanceof Not wanted && wanted.match.isWithin(given.match);
    }
    return other instanceof Match wanted && ((Match) this).isWithin(wanted);
  }

  /** The filters that must all hold. */
  default List<Filter> terms() {
    return this instanceof Group group && group.needsAll ? group.members : List.of(this);
  }

  static Filter allOf(List<Filter> terms) {
    return new Group(true, terms);
  }

  /** Binds each comparison to the field that {@code fields} gives for it. */
  static Filter of(Condition condition, Function<Condition.Comparison, Field> fields) {
    if (condition instanceof Condition.Comparison comparison) {
      return Match.of(fields.apply(comparison), comparison.operator(), comparison.values());
    } else if (condition instanceof Condition.Not not) {
      Condition.Comparison negated = not.negated();
      return negated.operator() == Operator.IS_NOT_NULL
          ? Match.of(fields.apply(negated), Operator.IS_NULL, List.of())
          : ((Match) of(negated, fields)).negated();
    }
    Condition.Group group = (Condition.Group) condition;
    return new Group(
        group.needsAll(), group.members().stream().map(member -> of(member, fields)).toList());
  }

  /** A negation that no range of keys can express. */
  record Not(Match match) implements Filter {
    @Override
    public boolean test(Cells cells) {
      return !match.test(cells) && !match.searchesNull(cells);
    }

    @Override
    public Stream<Match> matches() {
      return Stream.of(match);
    }
  }

  /** An AND or an OR. */
  record Group(boolean needsAll, List<Filter> members) implements Filter {
    @Override
    public boolean test(Cells cells) {
      for (Filter member : members) {
        if (member.test(cells) != needsAll) {
          return !needsAll;
        }
      }
      return needsAll;
    }

    @Override
    public Stream<Match> matches() {
      return members.stream().flatMap(Filter::matches);
    }
  }
}
