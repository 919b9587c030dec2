package io.widerow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.session.parser.ParsedWrite;
import io.widerow.internal.session.parser.ParsedWrite.Assignment;
import io.widerow.internal.session.parser.ParsedWrite.Kind;
import io.widerow.internal.session.parser.ParsedWrite.Relation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns one parsed write into changes of entities. */
final class WritePlanner {
  private static final long MAX_TTL = Duration.ofDays(20 * 365).toSeconds();

  private final SourceWrite source;
  private final IndexedView view;
  private final TableShape shape;
  private final ParsedWrite parsed;
  private final TermValues values;
  private final List<Restriction> restrictions = new ArrayList<>();
  private final Map<Column, ColumnEdits> columns = new LinkedHashMap<>();

  private WritePlanner(SourceWrite source, IndexedView view, TableShape shape) {
    this.source = source;
    this.view = view;
    this.shape = shape;
    parsed = source.write().parsed().get();
    values =
        new TermValues(source, view.engine().requests().session().getContext().getCodecRegistry());
  }

  /** Reads from Cassandra only if a key depends on a value that it has to work out. */
  static CompletableFuture<PlannedWrite> plan(SourceWrite source, IndexedView view) {
    return view.engine().following(shape -> new WritePlanner(source, view, shape).plan());
  }

  private CompletableFuture<PlannedWrite> plan() {
    evaluate();
    return values.server().areWanted()
        ? values.server().fetch(view.engine().requests(), shape).thenCompose(done -> plan())
        : completedFuture(assemble());
  }

  private void evaluate() {
    restrictions.clear();
    columns.clear();
    for (Relation relation : parsed.where()) {
      restrictions.add(Restriction.of(relation, shape, values));
    }
    for (Assignment assignment : parsed.assignments()) {
      Column column = SchemaNames.column(shape, assignment.column());
      if (!column.isKey()) {
        editsOf(column).apply(assignment);
      } else if (parsed.kind() == Kind.INSERT) {
        restrictions.add(
            Restriction.equal(
                column, values.of(requireNonNull(assignment.value()), column.type(), true)));
      } else {
        throw Refusals.invalid("PRIMARY KEY part " + column.name() + " cannot be set or deleted");
      }
    }
    if (parsed.json() != null) {
      evaluate(parsed.json());
    }
  }

  private void evaluate(ParsedWrite.Json json) {
    Operand document = values.of(json.document(), DataTypes.TEXT, true);
    if (document.isUnknown()) {
      return;
    }
    Map<String, @Nullable Object> members =
        JsonValues.members(JsonValues.parse(document.present("the JSON document")));
    members.keySet().forEach(name -> SchemaNames.column(shape, name));
    for (Column column : shape.columns()) {
      Object member = members.get(column.name());
      if (column.isKey() && member != null) {
        restrictions.add(Restriction.equal(column, values.ofJson(member, column.type(), true)));
      } else if (!column.isKey() && (!json.defaultUnset() || members.containsKey(column.name()))) {
        editsOf(column).set(values.ofJson(member, column.type(), view.decidesKeys(column)));
      }
    }
  }

  private ColumnEdits editsOf(Column column) {
    return columns.computeIfAbsent(
        column, unused -> new ColumnEdits(column, view.decidesKeys(column), values));
  }

  private PlannedWrite assemble() {
    List<Change> changes = List.of();
    KeySelection range = null;
    if (parsed.kind() != Kind.TRUNCATE) {
      KeySelection rows = new KeySelection(shape, restrictions);
      if (parsed.kind() != Kind.DELETE || !parsed.assignments().isEmpty()) {
        changes = edit(rows);
      } else if (rows.namesRows()) {
        changes = rows.keys().stream().map(Change::delete).toList();
      } else if (parsed.conditional()) {
        throw Refusals.invalid("A conditional DELETE must give the whole primary key");
      } else {
        range = rows;
      }
    }
    Long timestamp = source.setting(parsed.using().timestamp(), DataTypes.BIGINT, "timestamp");
    return new PlannedWrite(source, view, parsed, changes, range, timestamp, values.computed());
  }

  private List<Change> edit(KeySelection rows) {
    List<Change.Edit> edits = new ArrayList<>(columns.size());
    columns.values().forEach(column -> column.addTo(edits));
    boolean marksRow = parsed.kind() == Kind.INSERT && rows.namesRows();
    // Static columns belong to no entity, and no index reads them.
    if (!marksRow && edits.stream().allMatch(edit -> edit.column().kind() == Column.Kind.STATIC)) {
      return List.of();
    }
    Long ttl = source.setting(parsed.using().ttl(), DataTypes.INT, "TTL");
    if (ttl != null && (ttl < 0 || ttl > MAX_TTL)) {
      throw Refusals.invalid("A TTL must be from 0 to " + MAX_TTL + " seconds, but was " + ttl);
    }
    List<Change> changes = new ArrayList<>();
    for (EntityKey key : rows.keys()) {
      Change change =
          new Change(
              marksRow ? Change.Kind.SAVE : Change.Kind.UPDATE,
              key,
              edits,
              ttl == null ? shape.defaultTtl() : ttl.intValue());
      changes.add(ttl == null ? change.withDefaultTtl() : change);
    }
    return changes;
  }
}
