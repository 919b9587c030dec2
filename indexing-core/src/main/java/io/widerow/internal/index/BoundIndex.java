package io.widerow.internal.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Covering;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.DynamicEncoding;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyReader;
import io.widerow.internal.key.Serialized;
import io.widerow.query.Condition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@link Index} bound to a table: pure functions from entities to index rows. */
public final class BoundIndex {
  public static final int MAX_KEYS_PER_ENTITY = 100_000;

  /** Cassandra's limit, less what a partition key adds to the parts that it repeats. */
  public static final int MAX_ROW_KEY_BYTES = EntityKey.MAX_BYTES - 35;

  /** An entity's keys are also one cell of its ledger, which travels with the entity's write. */
  public static final int MAX_BYTES_PER_ENTITY = 4 << 20;

  /** Stands in the stored list of covered columns for one that was dropped. Its value is null. */
  public static final String DROPPED_COLUMN = "";

  private final TableShape shape;
  private final long id;
  private final String table;
  private final Index definition;
  private final IndexState state;
  private final IndexOrigin origin;
  private final List<Field> fields;
  private final @Nullable Filter condition;
  private final @Nullable Column[] coveredPlaces;
  private final ImmutableSet<Column> covered;
  private final ImmutableSet<Column> keyInputs;
  private final ImmutableSet<Column> inputs;
  private final boolean followsExistence;
  private final Placement placement;
  private final RangeView ranges;

  public BoundIndex(
      TableShape shape,
      long id,
      String table,
      Index definition,
      IndexState state,
      List<String> covered) {
    this(shape, id, table, definition, state, covered, IndexOrigin.BEFORE_ANY_WRITE);
  }

  public BoundIndex(
      TableShape shape,
      long id,
      String table,
      Index definition,
      IndexState state,
      List<String> covered,
      IndexOrigin origin) {
    this(shape, id, table, definition, state, covered, origin, RangeView.INITIAL);
  }

  /** Takes {@code covered} as stored, since the columns of a table can change. */
  public BoundIndex(
      TableShape shape,
      long id,
      String table,
      Index definition,
      IndexState state,
      List<String> covered,
      IndexOrigin origin,
      RangeView ranges) {
    this.origin = origin;
    this.ranges = ranges;
    this.shape = shape;
    this.id = id;
    this.table = table;
    this.definition = definition;
    this.state = state;
    this.fields = definition.parts().stream().map(part -> new Field(shape, part)).toList();
    Condition required = definition.condition();
    this.condition =
        required == null
            ? null
            : Filter.of(required, comparison -> new Field(shape, comparison.subject()));
    this.coveredPlaces =
        covered.stream()
            .map(name -> name.equals(DROPPED_COLUMN) ? null : shape.column(name))
            .toArray(Column[]::new);
    this.covered = Stream.of(coveredPlaces).filter(Objects::nonNull).collect(toImmutableSet());
    this.keyInputs =
        keyFields().stream()
            .flatMap(Field::columns)
            .filter(column -> !column.isKey())
            .collect(toImmutableSet());
    this.inputs =
        Sets.union(keyInputs, Sets.filter(this.covered, column -> !column.isKey())).immutableCopy();
    this.followsExistence =
        fields.get(0).columns().allMatch(Column::isKey)
            && (condition == null
                || condition.terms().stream().noneMatch(BoundIndex::needsRegularValue));
    IndexRules.check(this);
    this.placement = new Placement(id, definition, fields);
  }

  private static boolean needsRegularValue(Filter term) {
    return term instanceof Match match && !match.field().column().isKey() && !match.acceptsNull();
  }

  /** The columns that a new index with this definition carries in its rows, in stored order. */
  public static List<String> coveredColumns(TableShape shape, Index definition) {
    Covering covering = definition.covering();
    if (covering.kind() == Covering.Kind.NONE) {
      return List.of();
    }
    Set<Column> columns = new LinkedHashSet<>(shape.primaryKey());
    definition.parts().stream()
        .map(part -> new Field(shape, part))
        .filter(Field::isWholeColumn)
        .forEach(field -> columns.add(field.column()));
    columns.addAll(
        covering.kind() == Covering.Kind.ALL
            ? shape.regularColumns().stream().filter(column -> !shape.isMasked(column)).toList()
            : Lists.transform(covering.columns(), shape::column));
    return columns.stream().map(Column::name).toList();
  }

  public TableShape shape() {
    return shape;
  }

  public long id() {
    return id;
  }

  public String name() {
    return definition.name();
  }

  /** The name of the table that holds the rows. */
  public String table() {
    return table;
  }

  public Index definition() {
    return definition;
  }

  public IndexState state() {
    return state;
  }

  public IndexOrigin origin() {
    return origin;
  }

  public List<Field> fields() {
    return fields;
  }

  /** The key's parts, and what the condition tests. */
  public List<Field> keyFields() {
    Stream<Field> tested = condition == null ? Stream.of() : condition.matches().map(Match::field);
    return Stream.concat(fields.stream(), tested).toList();
  }

  public @Nullable Filter condition() {
    return condition;
  }

  public Placement placement() {
    return placement;
  }

  /** Its ranges in the view that it belongs to. */
  public RangeView ranges() {
    return ranges;
  }

  /** Empty unless the index is covering. */
  public Set<Column> covered() {
    return covered;
  }

  /** Whether its rows are the data themselves, with no entity table behind them. */
  public boolean isWideRows() {
    return table.equals(shape.table());
  }

  /** Whether it is the {@link PrimaryIndex}. */
  public boolean isTable() {
    return table.equals(PrimaryIndex.TABLE);
  }

  public boolean isCovering() {
    return !covered.isEmpty();
  }

  /** The regular columns that decide the keys. */
  public Set<Column> keyInputs() {
    return keyInputs;
  }

  /** The regular columns that decide the keys, and the covered ones. */
  public Set<Column> inputs() {
    return inputs;
  }

  /** Whether a row can have a key with every input null, so that any write may give it one. */
  public boolean followsExistence() {
    return followsExistence;
  }

  public boolean isBlind() {
    return inputs.size() == 1
        && !isCovering()
        && !followsExistence
        && !inputs.asList().get(0).isMultiCell();
  }

  public boolean isDocument() {
    return fields.get(fields.size() - 1).isDocument();
  }

  /** A covered copy changes with any property, so then all of a document's rows are one lane. */
  private boolean hasLanes() {
    return isDocument() && !isCovering();
  }

  public boolean isTouchedBy(Change change) {
    return followsExistence || change.touchesAny(inputs);
  }

  /** Whether the entity's keys and covered values after {@code change} follow from it alone. */
  public boolean isDecidedBy(Change change) {
    return followsExistence
        ? change.kind() != Change.Kind.UPDATE
            && change.overwritesAll(Set.copyOf(shape.regularColumns()))
        : change.overwritesAll(inputs);
  }

  public Lanes lanesTouchedBy(Change change) {
    if (!hasLanes() || change.kind() == Change.Kind.DELETE) {
      return Lanes.ALL;
    }
    Column document = fields.get(fields.size() - 1).column();
    Set<Long> lanes = new LinkedHashSet<>();
    for (Change.Edit edit : change.edits()) {
      if (edit.column().equals(document) && edit.operation() != Change.Operation.SET) {
        int step = edit.operation() == Change.Operation.ADD ? 2 : 1;
        Lists.partition(Serialized.split(document.type(), edit.value()), step)
            .forEach(entry -> lanes.add(Lanes.of(Field.text(entry.get(0)))));
      } else if (inputs.contains(edit.column())) {
        return Lanes.ALL;
      }
    }
    return lanes.isEmpty() ? Lanes.ALL : new Lanes(lanes);
  }

  public long laneOf(Bytes key) {
    if (!hasLanes()) {
      return 0;
    }
    KeyReader in = new KeyReader(key);
    fields.subList(0, fields.size() - 1).forEach(field -> field.skip(in));
    return Lanes.of(Field.readPath(in));
  }

  public Set<Bytes> keys(EntityState entity, Lanes lanes) {
    return entity.exists() ? keys(entity.cells(), lanes) : Set.of();
  }

  /** The index keys of a row that exists, in a repeatable order. */
  public Set<Bytes> keys(Cells cells, Lanes lanes) {
    if (condition != null && !condition.test(cells)) {
      return Set.of();
    }
    Set<Bytes> keys = Set.of(Bytes.EMPTY);
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      List<Bytes> values = field.keys(cells, lanes);
      if (values.isEmpty() && (i == 0 || field.isDocument())) {
        return Set.of();
      }
      keys =
          extend(
              keys,
              values.isEmpty() ? List.of(KeyEncoding.nullKey()) : values,
              field.part().isDescending());
    }
    return keys;
  }

  private Set<Bytes> extend(Set<Bytes> heads, List<Bytes> values, boolean descending) {
    Set<Bytes> keys = new LinkedHashSet<>();
    long bytes = 0;
    for (Bytes head : heads) {
      for (Bytes value : values) {
        Bytes key = head.concat(descending ? value.inverted() : value);
        bytes += keys.add(key) ? key.length() : 0;
        if (keys.size() > MAX_KEYS_PER_ENTITY || bytes > MAX_BYTES_PER_ENTITY) {
          throw new InvalidInputException(
              "The entity's keys in index "
                  + name()
                  + " pass the limit of "
                  + MAX_KEYS_PER_ENTITY
                  + " keys or "
                  + MAX_BYTES_PER_ENTITY
                  + " bytes");
        }
      }
    }
    return keys;
  }

  /** Whether no other entity may hold {@code key}. As in SQL, a key with a null part is exempt. */
  public boolean isUniqueKey(Bytes key) {
    KeyReader in = new KeyReader(key);
    return definition.isUnique() && fields.stream().allMatch(field -> field.skip(in));
  }

  /** Refuses keys whose rows Cassandra could not store. */
  public void checkStorable(Set<Bytes> keys, EntityKey entity) {
    for (Bytes key : keys) {
      int length = key.length() + entity.encoded().length();
      if (length > MAX_ROW_KEY_BYTES) {
        throw new InvalidInputException(
            "A key of index "
                + name()
                + " and the primary key take "
                + length
                + " bytes together; the limit is "
                + MAX_ROW_KEY_BYTES);
      }
    }
  }

  public RowId row(Bytes key, Bytes entity) {
    return new RowId(table, placement.partitionOf(key, entity), key.concat(entity));
  }

  public RowId row(Bytes key, EntityKey entity) {
    return row(key, entity.encoded());
  }

  /**
   * The stored rows that a confirmation goes to, if its values were read after this view was taken.
   */
  public List<RowId> rowsToConfirm(Bytes key, EntityKey entity) {
    return ranges.writtenRows(row(key, entity), false);
  }

  /** The directory entry that a row with {@code key} needs, in a bucketed layout. */
  public RowId directoryRow(Bytes key) {
    return new RowId(table, placement.directoryOf(key), placement.bucketOf(key));
  }

  /** Where the index key ends, and the entity's begins, in the key of a row. */
  public int keyLength(Bytes rowKey) {
    KeyReader in = new KeyReader(rowKey);
    fields.forEach(field -> field.skip(in));
    if (isDocument()) {
      DynamicEncoding.decode(in);
    }
    return in.offset();
  }

  /** The parts of a key as Java values, for people to read. */
  public List<@Nullable Object> describe(Bytes key) {
    KeyReader in = new KeyReader(key);
    List<@Nullable Object> parts = new ArrayList<>();
    fields.forEach(field -> parts.add(field.read(in)));
    return parts;
  }

  /** The content of a {@code confirmed} cell: the covered values, laid out as a CQL tuple. */
  public ByteBuffer pack(Cells cells) {
    List<@Nullable ByteBuffer> values = new ArrayList<>(coveredPlaces.length);
    for (Column column : coveredPlaces) {
      values.add(column == null ? null : cells.get(column));
    }
    return isWideRows()
        ? Serialized.joinFields(values)
        : CoveredValues.pack(values, shape.primaryKey().size());
  }

  public Cells unpack(ByteBuffer confirmed) {
    Cells cells = new Cells(shape);
    Serialized.forEachField(
        confirmed,
        (value, place) -> {
          Column column = coveredPlaces[place];
          if (column != null) {
            cells.set(column, value);
          }
        });
    return cells;
  }
}
