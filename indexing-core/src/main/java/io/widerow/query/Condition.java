package io.widerow.query;

import static com.google.common.base.Preconditions.checkArgument;

import io.widerow.index.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Which entities a query or a conditional index takes. Immutable data. */
public sealed interface Condition {
  int MAX_VALUES = 10_000;
  int MAX_COMPARISONS = 256;

  /** Text is compared as the oldest index on {@code path} compares it, and else exactly. */
  static Where where(String path) {
    return new Where(KeyPart.asc(path), false);
  }

  /** Text is compared as {@code part} says, whatever the indexes do. */
  static Where where(KeyPart part) {
    return new Where(part, true);
  }

  /** Matches every entity. */
  static Condition all() {
    return new Group(true, List.of());
  }

  default Condition and(Condition other) {
    return new Group(true, List.of(this, other));
  }

  default Condition or(Condition other) {
    return new Group(false, List.of(this, other));
  }

  /**
   * True if any value of {@code subject} compares so.
   *
   * @param statesFolding whether the subject's treatment of case and accents was chosen
   */
  record Comparison(KeyPart subject, boolean statesFolding, Operator operator, List<Object> values)
      implements Condition {
    public Comparison {
      checkArgument(
          values.stream().noneMatch(Objects::isNull),
          "%s is compared with null; use isNull()",
          subject.path());
      checkArgument(
          values.size() <= MAX_VALUES,
          "%s is compared with %s values; the limit is %s",
          subject.path(),
          values.size(),
          MAX_VALUES);
      checkArgument(
          operator.takes(values.size()), "%s does not take %s values", operator, values.size());
      values = List.copyOf(values);
    }
  }

  /** An AND of its members, or an OR. Nested groups of one kind are flattened. */
  record Group(boolean needsAll, List<Condition> members) implements Condition {
    public Group {
      List<Condition> flat = new ArrayList<>();
      for (Condition member : members) {
        flat.addAll(
            member instanceof Group group && group.needsAll == needsAll
                ? group.members
                : List.of(member));
      }
      checkArgument(
          size(flat) <= MAX_COMPARISONS,
          "A condition may have at most %s terms; use in() for many values",
          MAX_COMPARISONS);
      members = List.copyOf(flat);
    }

    private static int size(List<Condition> members) {
      int size = members.size();
      for (Condition member : members) {
        size += member instanceof Group group ? size(group.members) : 0;
      }
      return size;
    }
  }
}
