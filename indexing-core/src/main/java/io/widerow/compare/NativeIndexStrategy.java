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
  private String refusal = "it cannot index fields of UDTs, or words";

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
        .filter(
            subject ->
                subject.fields().isEmpty() && subject.part().selector() != KeyPart.Selector.WORDS)
        .forEachOrdered(subject -> index(factory.scratch, subject));
    if (indexed.isEmpty()) {
      throw new UnsupportedByContenderException(refusal);
    }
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
              + implementation(subject.part().ignoresCase()));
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

  private String implementation(boolean ignoresCase) {
    return switch (kind) {
      case SAI ->
          " USING 'StorageAttachedIndex'"
              + (ignoresCase ? " WITH OPTIONS = {'case_sensitive': 'false'}" : "");
      case SASI ->
          " USING 'org.apache.cassandra.index.sasi.SASIIndex'"
              + (ignoresCase
                  ? " WITH OPTIONS = {'case_sensitive': 'false', 'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.NonTokenizingAnalyzer'}"
                  : "");
      default -> "";
    };
  }

  @Override
  PreparedQuery<T> prepare(Search search) {
    Select select = new Select(schema.selection(), qualified);
    for (Term term : search.conjunction()) {
      if (kind == Contender.SASI && term.operator() == Operator.STARTS_WITH && serves(term)) {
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
    return prepared(select, search, this::entities);
  }

  private boolean serves(Term term) {
    if (indexed.stream().noneMatch(term.subject()::isSameAs)) {
      return false;
    } else if (term.isEquality()) {
      return term.values().size() == 1;
    } else if (term.operator() == Operator.STARTS_WITH) {
      return kind == Contender.SASI;
    }
    return kind != Contender.LEGACY_INDEX
        && term.values().stream().noneMatch(String.class::isInstance);
  }
}
