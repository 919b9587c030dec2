package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.widerow.query.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of an index. It is plain data, so it can be stored, compared and learnt by other
 * clients.
 *
 * @param leadingParts how many of the first parts choose the partition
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
  public static final int MAX_PARTS = 8;
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,63}");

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
          case BY_VALUE -> leadingParts >= 1 && leadingParts <= parts.size();
          case BUCKETED_BY_PREFIX, BUCKETED_BY_TIME ->
              leadingParts >= 0 && leadingParts < parts.size();
        },
        "Index %s cannot have layout %s with %s of its %s parts in partitionBy()",
        name,
        layout.kind(),
        leadingParts,
        parts.size());
  }

  public static Builder named(String name) {
    return new Builder(name);
  }

  /** Reads the form that {@link #toJson} writes; what is left out takes the builder's default. */
  public static Index fromJson(String json) {
    return IndexJson.read(json);
  }

  public String toJson() {
    return IndexJson.write(this).toString();
  }

  /** One line for each way in which {@code other} differs; empty if it is the same index. */
  public List<String> differencesFrom(Index other) {
    return IndexJson.differences(other, this);
  }

  /** The same index with its rows spread another way. */
  public Index withLayout(Layout newLayout) {
    return new Index(
        name, parts, leadingParts, newLayout, covering, condition, isUnique, isDynamic);
  }

  /** Not thread-safe. Key parts are taken in the order of the calls. */
  public static final class Builder {
    private static final Layout DEFAULT_LAYOUT = Layout.hashed(16);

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

    public Builder on(String... paths) {
      return on(ascending(paths));
    }

    public Builder on(KeyPart... more) {
      parts.addAll(List.of(more));
      return this;
    }

    public Builder partitionBy(String... paths) {
      return partitionBy(ascending(paths));
    }

    /** The leading parts: each value gets its own partition, and every query must give them. */
    public Builder partitionBy(KeyPart... leading) {
      checkState(parts.isEmpty(), "partitionBy() comes once, before the other parts of %s", name);
      leadingParts = leading.length;
      return on(leading);
    }

    public Builder orderBy(String... paths) {
      return on(paths);
    }

    public Builder orderBy(KeyPart... more) {
      return on(more);
    }

    /**
     * Unset, it is by value after {@link #partitionBy}, and otherwise hashed over 16 partitions.
     */
    public Builder layout(Layout chosen) {
      checkState(layout == null, "Index %s already has a layout", name);
      layout = requireNonNull(chosen);
      return this;
    }

    /** Queries that need only these columns and the key's read no entity. */
    public Builder covering(String... columns) {
      return covering(new Covering(Covering.Kind.COLUMNS, List.of(columns)));
    }

    Builder covering(Covering chosen) {
      checkState(covering.equals(Covering.NONE), "Index %s already says what it covers", name);
      covering = chosen;
      return this;
    }

    public Builder coveringAll() {
      return covering(new Covering(Covering.Kind.ALL, List.of()));
    }

    /** Enough for exact counts and lists of primary keys from the index alone. */
    public Builder coveringKeys() {
      return covering();
    }

    /** Indexes only the entities that match. A query must then include this condition. */
    public Builder onlyWhere(Condition required) {
      condition = condition == null ? required : condition.and(required);
      return this;
    }

    /** No two entities may hold one key. Each write of the value then costs conditional writes. */
    public Builder unique() {
      unique = true;
      return this;
    }

    /** Keeps the rows in the table that dynamic indexes share, so that adding it needs no DDL. */
    public Builder dynamic() {
      dynamic = true;
      return this;
    }

    public Index build() {
      Layout chosen =
          layout != null ? layout : leadingParts > 0 ? Layout.byValue() : DEFAULT_LAYOUT;
      int leading =
          chosen.kind() == Layout.Kind.BY_VALUE ? Math.max(leadingParts, 1) : leadingParts;
      return new Index(name, parts, leading, chosen, covering, condition, unique, dynamic);
    }

    private static KeyPart[] ascending(String... paths) {
      return Stream.of(paths).map(KeyPart::asc).toArray(KeyPart[]::new);
    }
  }
}
