package io.widerow.compare;

import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Names;
import io.widerow.query.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** SAI, SASI or a legacy index on each column that is searched; or, for filtering, none. */
final class NativeIndexStrategy<T> extends IndexStrategy<T> {
  private final Contender kind;
  private final List<ResolvedPart> indexed = new ArrayList<>();
  private String refusal = "it cannot index fields of UDTs, words or substrings";

  NativeIndexStrategy(
      StrategyFactory<T> factory, String table, Contender kind, List<Search> searches) {
    super(factory, table);
    this.kind = kind;
    if (kind == Contender.FILTERING) {
      return;
    }
    // A column that only orders would cost writes and gain nothing.
    Stream.concat(
            factory.indexes.stream().map(index -> factory.keyOf(index).get(0)),
            searches.stream().flatMap(Search::subjects))
        .flatMap(this::columnsOf)
        .filter(
            subject ->
                subject.fields().isEmpty()
                    && subject.part().selector() != KeyPart.Selector.WORDS
                    && (kind == Contender.SASI || !subject.isSubstrings()))
        .forEachOrdered(subject -> index(factory.scratch, subject));
    if (indexed.isEmpty()) {
      throw new UnsupportedByContenderException(refusal);
    }
  }

  private Stream<ResolvedPart> columnsOf(ResolvedPart subject) {
    return subject.isPoint() ? subject.coordinates(schema).stream() : Stream.of(subject);
  }

  private void index(ScratchKeyspace scratch, ResolvedPart subject) {
    if (indexed.stream().anyMatch(subject::selectsAs)) {
      return;
    }
    try {
      scratch.ddl(
          "CREATE "
              + (kind == Contender.LEGACY_INDEX ? "" : "CUSTOM ")
              + "INDEX IF NOT EXISTS "
              + table()
              + "_"
              + indexed.size()
              + " ON "
              + qualified
              + " ("
              + target(subject)
              + ")"
              + implementation(subject));
      indexed.add(subject);
    } catch (QueryValidationException e) {
      refusal = String.valueOf(e.getMessage());
    }
  }

  private String target(ResolvedPart subject) {
    String name = Names.quote(subject.column());
    return switch (subject.part().selector()) {
      case ELEMENTS -> "VALUES(" + name + ")";
      case KEYS -> "KEYS(" + name + ")";
      case ENTRIES -> "ENTRIES(" + name + ")";
      default ->
          subject.holder() instanceof MapType
                  || subject.holder() instanceof ListType
                  || subject.holder() instanceof SetType
              ? "FULL(" + name + ")"
              : name;
    };
  }

  private String implementation(ResolvedPart subject) {
    boolean ignoresCase = subject.part().ignoresCase();
    return switch (kind) {
      case SAI ->
          " USING 'StorageAttachedIndex'"
              + (ignoresCase ? " WITH OPTIONS = {'case_sensitive': 'false'}" : "");
      case SASI ->
          " USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': '"
              + (subject.isSubstrings() ? "CONTAINS'" : "PREFIX'")
              + (ignoresCase
                  ? ", 'case_sensitive': 'false', 'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.NonTokenizingAnalyzer'}"
                  : "}");
      default -> "";
    };
  }

  @Override
  Select selectFor(Search search) {
    Select select = new Select(schema.selection(), qualified);
    for (Term term : search.conjunction()) {
      if (isLike(term) && serves(term)) {
        select.like(term);
      } else {
        select.restrictEntity(term, kind != Contender.LEGACY_INDEX && serves(term));
      }
    }
    if (kind != Contender.FILTERING && search.conjunction().stream().noneMatch(this::serves)) {
      throw new UnsupportedByContenderException(
          search.subjects().noneMatch(subject -> indexed.stream().anyMatch(subject::selectsAs))
                  && !search.conjunction().isEmpty()
              ? refusal
              : "it serves only "
                  + switch (kind) {
                    case SAI -> "single values, and ranges of numbers and times";
                    case SASI -> "single values, prefixes, and ranges of numbers and times";
                    default -> "single values";
                  });
    }
    return select;
  }

  private static boolean isLike(Term term) {
    return term.operator() == Operator.STARTS_WITH || term.subject().isSubstrings();
  }

  private boolean serves(Term term) {
    if (columnsOf(term.subject()).anyMatch(part -> indexed.stream().noneMatch(part::isSameAs))) {
      return false;
    } else if (term.isEquality()) {
      return term.values().size() == 1;
    } else if (isLike(term)) {
      return kind == Contender.SASI && !term.subject().part().ignoresAccents();
    }
    return kind != Contender.LEGACY_INDEX
        && term.values().stream().noneMatch(String.class::isInstance);
  }
}
