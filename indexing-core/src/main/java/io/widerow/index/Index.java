package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.widerow.query.Condition;
import io.widerow.query.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of an index. It is plain data, so it can be stored, compared and learnt by other
 * clients. Whether it fits a table is checked when it is added to one.
 *
 * <pre>{@code
 * Index byCity = Index.named("by_city").partitionBy("city").orderBy(desc("joined")).build();
 * }</pre>
 *
 * @param name its name within the table
 * @param parts the parts of its key
 * @param leadingParts how many of the first parts choose the partition
 * @param layout how its rows are spread over partitions
 * @param covering the columns that its rows carry
 * @param condition which entities it holds; null for all
 * @param isUnique whether two entities are kept from holding one key
 * @param isDynamic whether it shares a table with other dynamic indexes
 */
public record Index(
    String name,
    List<KeyPart> parts,
    int leadingParts,
    Layout layout,
    Covering covering,
    @Nullable Condition condition,
    boolean isUnique,
    boolean isDynamic) {
  /** The most parts that a key may have. */
  public static final int MAX_PARTS = 8;

  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,63}");

  /**
   * Checks the definition.
   *
   * @param name its name within the table
   * @param parts the parts of its key
   * @param leadingParts how many of the first parts choose the partition
   * @param layout how its rows are spread over partitions
   * @param covering the columns that its rows carry
   * @param condition which entities it holds; null for all
   * @param isUnique whether two entities are kept from holding one key
   * @param isDynamic whether it shares a table with other dynamic indexes
   * @throws IllegalArgumentException if the name, the number of parts or the layout is not allowed
   */
  public Index {
    parts = List.copyOf(parts);
    checkArgument(
        NAME.matcher(name).matches(),
        "An index's name is a letter and up to 63 more letters, digits or underscores, not \"%s\"",
        name);
    checkArgument(
        !parts.isEmpty() && parts.size() <= MAX_PARTS,
        "Index %s needs from 1 to %s key parts; give them with on() or partitionBy()",
        name,
        MAX_PARTS);
    checkArgument(
        switch (layout.kind()) {
          case WIDE_ROW, HASHED -> leadingParts == 0;
          case RANGES -> leadingParts >= 0 && leadingParts <= parts.size();
          case BY_VALUE -> leadingParts >= 1 && leadingParts <= parts.size();
          case BUCKETED_BY_PREFIX, BUCKETED_BY_TIME ->
              leadingParts >= 0 && leadingParts < parts.size();
        },
        "Index %s cannot have layout %s with %s of its %s parts in partitionBy(); %s",
        name,
        layout.kind(),
        leadingParts,
        parts.size(),
        layout.isBucketed()
            ? "give the part to bucket after them, with orderBy()"
            : "use byValue() with partitionBy(), and other layouts with on()");
    for (int i = 0; i < parts.size(); i++) {
      Expression.Selector selector = parts.get(i).selector();
      if (selector == KeyPart.Selector.SUBSTRINGS || selector == KeyPart.Selector.POINT) {
        checkArgument(
            i >= leadingParts && !isUnique,
            "Index %s searches %s by ranges of keys, so it cannot be unique or partitioned by that"
                + " part; give it with on()",
            name,
            parts.get(i));
      }
    }
  }

  /**
   * Starts a definition.
   *
   * @param name a letter and up to 63 more letters, digits or underscores
   * @return a builder
   */
  public static Builder named(String name) {
    return new Builder(name);
  }

  /**
   * Reads the form that {@link #toJson} writes.
   *
   * @param json the definition; a field that is left out takes the builder's default
   * @return the index
   * @throws IllegalArgumentException if the text is not JSON, or not a valid definition
   */
  public static Index fromJson(String json) {
    return IndexJson.read(json);
  }

  /**
   * Writes the form that the catalog stores.
   *
   * @return one line of JSON
   * @throws io.widerow.error.InvalidInputException if the condition holds a value that only a
   *     custom codec can read
   */
  public String toJson() {
    return IndexJson.write(this).toString();
  }

  /**
   * Compares two definitions.
   *
   * @param other the earlier definition
   * @return one line for each difference; empty if they define the same index
   */
  public List<String> differencesFrom(Index other) {
    return IndexJson.differences(other, this);
  }

  /**
   * Spreads the same index another way.
   *
   * @param newLayout the layout
   * @return a copy with that layout
   * @throws IllegalArgumentException if the layout does not suit the leading parts
   */
  public Index withLayout(Layout newLayout) {
    return new Index(
        name, parts, leadingParts, newLayout, covering, condition, isUnique, isDynamic);
  }

  /** Builds a definition. Key parts are taken in the order of the calls. Not thread-safe. */
  public static final class Builder {

    private final String name;
    private final List<KeyPart> parts = new ArrayList<>();
    private int leadingParts;
    private @Nullable Layout layout;
    private Covering covering = Covering.NONE;
    private @Nullable Condition condition;
    private boolean unique;
    private boolean dynamic;

    private Builder(String name) {
      this.name = name;
    }

    /**
     * Adds ascending parts to the key.
     *
     * @param paths columns, or dotted paths into UDT fields
     * @return this builder
     */
    public Builder on(String... paths) {
      return on(ascending(paths));
    }

    /**
     * Adds parts to the key.
     *
     * @param more the parts
     * @return this builder
     */
    public Builder on(KeyPart... more) {
      parts.addAll(List.of(more));
      return this;
    }

    /**
     * Gives the leading parts. Each value gets its own partition, and every query must fix them.
     *
     * @param paths columns, or dotted paths into UDT fields
     * @return this builder
     * @throws IllegalStateException if the key already has a part
     */
    public Builder partitionBy(String... paths) {
      return partitionBy(ascending(paths));
    }

    /**
     * Gives the leading parts. Each value gets its own partition, and every query must fix them.
     *
     * @param leading the parts
     * @return this builder
     * @throws IllegalStateException if the key already has a part
     */
    public Builder partitionBy(KeyPart... leading) {
      checkState(parts.isEmpty(), "partitionBy() comes once, before the other parts of %s", name);
      leadingParts = leading.length;
      return on(leading);
    }

    /**
     * Adds ascending parts to the key. It is {@code on}, named to follow {@code partitionBy}.
     *
     * @param paths columns, or dotted paths into UDT fields
     * @return this builder
     */
    public Builder orderBy(String... paths) {
      return on(paths);
    }

    /**
     * Adds parts to the key. It is {@code on}, named to follow {@code partitionBy}.
     *
     * @param more the parts
     * @return this builder
     */
    public Builder orderBy(KeyPart... more) {
      return on(more);
    }

    /**
     * Sets the layout. The default, {@link Layout#ranges}, suits any size.
     *
     * @param chosen the layout
     * @return this builder
     * @throws IllegalStateException if one was set before
     */
    public Builder layout(Layout chosen) {
      checkState(layout == null, "Index %s already has a layout", name);
      layout = requireNonNull(chosen);
      return this;
    }

    /**
     * Copies columns into the index, so that queries that need only these and the key's read no
     * entity. Each write of one rewrites the entity's index rows.
     *
     * @param columns the names of the columns
     * @return this builder
     * @throws IllegalStateException if the covered columns were chosen before
     */
    public Builder covering(String... columns) {
      return covering(new Covering(Covering.Kind.COLUMNS, List.of(columns)));
    }

    Builder covering(Covering chosen) {
      checkState(covering.equals(Covering.NONE), "Index %s already says what it covers", name);
      covering = chosen;
      return this;
    }

    /**
     * Covers all the regular columns that the table has when the index is made.
     *
     * @return this builder
     * @throws IllegalStateException if the covered columns were chosen before
     */
    public Builder coveringAll() {
      return covering(new Covering(Covering.Kind.ALL, List.of()));
    }

    /**
     * Covers only the keys, which is enough to count and to list primary keys from the index alone.
     *
     * @return this builder
     * @throws IllegalStateException if the covered columns were chosen before
     */
    public Builder coveringKeys() {
      return covering();
    }

    /**
     * Indexes only the entities that match. The index then serves only queries that imply the
     * condition.
     *
     * @param required the condition, which is joined to any earlier one by AND
     * @return this builder
     */
    public Builder onlyWhere(Condition required) {
      condition = condition == null ? required : condition.and(required);
      return this;
    }

    /**
     * Keeps two entities from holding one key. Each write of the value then costs conditional
     * writes.
     *
     * @return this builder
     */
    public Builder unique() {
      unique = true;
      return this;
    }

    /**
     * Keeps the rows in the table that dynamic indexes share, so that adding the index needs no
     * DDL.
     *
     * @return this builder
     */
    public Builder dynamic() {
      dynamic = true;
      return this;
    }

    /**
     * Finishes the definition.
     *
     * @return the index
     * @throws IllegalArgumentException if the name, the number of parts or the layout is not
     *     allowed
     */
    public Index build() {
      Layout chosen = layout != null ? layout : Layout.ranges();
      int leading =
          chosen.kind() == Layout.Kind.BY_VALUE ? Math.max(leadingParts, 1) : leadingParts;
      return new Index(name, parts, leading, chosen, covering, condition, unique, dynamic);
    }

    private static KeyPart[] ascending(String... paths) {
      return Stream.of(paths).map(KeyPart::asc).toArray(KeyPart[]::new);
    }
  }
}
