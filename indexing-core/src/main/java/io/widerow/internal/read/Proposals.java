package io.widerow.internal.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexRules;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Designs indexes for a query that has none. The planner then says whether they would serve. */
final class Proposals {
  private static final int MAX_NAME = 60;

  private Proposals() {}

  /** One index if that is enough, and else one for each branch of an OR. */
  static List<BoundIndex> of(TableShape shape, List<Filter> terms, List<Field> order) {
    List<Field> fields = fields(terms, order);
    List<BoundIndex> proposed = fields.isEmpty() ? List.of() : List.of(on(shape, fields));
    for (Filter term : terms) {
      if (term instanceof Filter.Group choice && !Planner.serves(proposed, terms, order)) {
        Map<List<KeyPart>, BoundIndex> byParts = new LinkedHashMap<>();
        for (Filter member : choice.members()) {
          of(shape, member.terms(), order)
              .forEach(index -> byParts.put(index.definition().parts(), index));
        }
        proposed = List.copyOf(byParts.values());
      }
    }
    return proposed;
  }

  /** The equalities, and then the order or else a range. */
  private static List<Field> fields(List<Filter> terms, List<Field> order) {
    List<Match> matches =
        terms.stream()
            .filter(Match.class::isInstance)
            .map(Match.class::cast)
            .filter(match -> !match.acceptsNull())
            .toList();
    List<Match> indexable =
        matches.stream().filter(match -> IndexRules.canBePart(match.field())).toList();
    // With nothing else to go by, the index that cannot be made explains the refusal.
    List<Match> usable = indexable.isEmpty() ? matches : indexable;
    List<Field> tail =
        order.isEmpty()
            ? usable.stream()
                .filter(match -> !match.isPoints())
                .sorted(Comparator.comparing(match -> match.origin() == null))
                .map(Match::field)
                .limit(1)
                .toList()
            : order;
    List<Field> fields = new ArrayList<>();
    for (Match match : usable) {
      if (match.isPoints()
          && fields.size() + tail.size() < Index.MAX_PARTS
          && Stream.concat(fields.stream(), tail.stream()).noneMatch(match.field()::readsSameAs)) {
        fields.add(match.field());
      }
    }
    fields.addAll(tail);
    return fields;
  }

  static BoundIndex on(TableShape shape, List<Field> fields) {
    if (fields.size() > Index.MAX_PARTS) {
      throw new InvalidInputException("an index has at most " + Index.MAX_PARTS + " parts");
    }
    String name = fields.stream().map(Proposals::name).collect(joining("_", "by_", ""));
    Index index =
        Index.named(name.substring(0, Math.min(name.length(), MAX_NAME)))
            .on(fields.stream().map(Field::part).toArray(KeyPart[]::new))
            .build();
    return new BoundIndex(shape, 0, "", index, IndexState.READY, List.of());
  }

  /** Java that declares the indexes, under names that neither the table nor the others use. */
  static String declarations(IndexSet set, List<BoundIndex> proposed) {
    Set<String> taken = new HashSet<>();
    set.all().forEach(index -> taken.add(Ascii.toLowerCase(index.name())));
    List<String> declarations = new ArrayList<>();
    for (BoundIndex index : proposed) {
      String name = index.name();
      for (int number = 2; !taken.add(name); number++) {
        name = index.name() + "_" + number;
      }
      String parts =
          index.definition().parts().stream().map(KeyPart::toString).collect(joining(", "));
      declarations.add("Index.named(\"" + name + "\").on(" + parts + ").build()");
    }
    return String.join(" and ", declarations);
  }

  private static String name(Field field) {
    KeyPart part = field.part();
    String name =
        part.path() + (part.selector() != KeyPart.Selector.VALUE ? "_" + part.selector() : "");
    return name.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
  }
}
