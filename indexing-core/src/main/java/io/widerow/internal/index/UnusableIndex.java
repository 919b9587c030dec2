package io.widerow.internal.index;

import com.google.common.base.Splitter;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.query.Condition;
import io.widerow.query.Expression;
import io.widerow.query.Query;
import java.util.List;
import java.util.stream.Stream;

/**
 * An index that a change to the schema has put out of use.
 *
 * @param reason the cause, and what to do about it
 * @param kept whether writers still keep it, so that it comes back when the change is undone
 */
public record UnusableIndex(Index definition, String reason, boolean kept) {

  /** Goes by names, since the columns may be gone. */
  boolean mightServe(Query query) {
    List<String> named =
        Stream.concat(
                comparisons(query.condition()).map(Condition.Comparison::subject),
                query.order().stream())
            .map(UnusableIndex::columnName)
            .distinct()
            .toList();
    return Names.indexOf(named, columnName(definition.parts().get(0))) >= 0;
  }

  /** Whether the query leaves it to this index to ignore case or accents, even in a filter. */
  boolean foldsFor(Query query) {
    List<String> unstated =
        comparisons(query.condition())
            .filter(comparison -> !comparison.statesFolding())
            .map(comparison -> comparison.subject().path())
            .distinct()
            .toList();
    return !kept
        && definition.parts().stream()
            .anyMatch(
                part ->
                    (part.ignoresCase() || part.ignoresAccents())
                        && Names.indexOf(unstated, part.path()) >= 0);
  }

  private static Stream<Condition.Comparison> comparisons(Condition condition) {
    if (condition instanceof Condition.Not not) {
      return Stream.of(not.negated());
    }
    return condition instanceof Condition.Group group
        ? group.members().stream().flatMap(UnusableIndex::comparisons)
        : Stream.of((Condition.Comparison) condition);
  }

  private static String columnName(Expression expression) {
    return Splitter.on('.').splitToList(expression.path()).get(0);
  }

  IndexNotReadyException refusal(TableShape shape) {
    return new IndexNotReadyException(explanation(shape));
  }

  /** Refuses a write of a unique value while writers no longer maintain its index. */
  void checkWrite(TableShape shape, Change change) {
    if (kept || !definition.isUnique()) {
      return;
    }
    for (Expression part : definition.parts()) {
      Column whole = shape.find(part.path());
      Column column = whole != null ? whole : shape.find(columnName(part));
      if (change.edits().stream()
          .anyMatch(edit -> edit.column().equals(column) && edit.value() != null)) {
        throw new SchemaException(
            "Cannot write " + part.path() + ", which must be unique. " + explanation(shape));
      }
    }
  }

  public String explanation(TableShape shape) {
    return "Index " + definition.name() + " of " + shape + " is out of use: " + reason;
  }
}
