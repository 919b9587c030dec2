package io.widerow.internal.index;

import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.internal.entity.Column;

/** Refuses definitions for which the promises could not be kept. */
public final class IndexRules {
  // Inputs that expire at different times need keys for each subset of them.
  private static final int MAX_KEY_INPUTS = 10;

  private IndexRules() {}

  /** Whether its column is neither static nor, taken whole, several cells. */
  public static boolean canBePart(Field field) {
    return field.column().kind() != Column.Kind.STATIC
        && !(field.isWholeColumn() && field.column().isMultiCell());
  }

  static void check(BoundIndex index) {
    // Every row holds the primary key.
    index.shape().primaryKey().forEach(index.shape()::checkUnmasked);
    index.inputs().forEach(index.shape()::checkUnmasked);
    for (Column column : index.inputs()) {
      require(
          column.kind() != Column.Kind.STATIC,
          column.name() + " is static, so one write would change many entities");
    }
    require(
        index.keyInputs().size() <= MAX_KEY_INPUTS,
        "its key and condition read more than " + MAX_KEY_INPUTS + " columns");
    Index definition = index.definition();
    for (Field field : index.fields()) {
      require(
          canBePart(field),
          field.column().name()
              + " is not frozen; index its elements(), keys(), entries() or a field");
      require(
          !field.isDocument() || isDocumentIndex(index, field),
          "properties() must be the only part after partitionBy(), ascending and not bucketed, and"
              + " cannot be unique");
    }
    if (definition.isUnique()) {
      // Racing writes of two cells could make a key that neither writer claimed.
      require(
          index.keyInputs().size() == 1
              && index.keyInputs().stream().noneMatch(Column::isMultiCell)
              && index.fields().stream().anyMatch(field -> !field.column().isKey()),
          "a unique key reads exactly one single-cell column, besides any of the primary key; put"
              + " several values in a frozen tuple or UDT");
    }
  }

  private static boolean isDocumentIndex(BoundIndex index, Field field) {
    Index definition = index.definition();
    return definition.leadingParts() == index.fields().size() - 1
        && index.fields().indexOf(field) == definition.leadingParts()
        && (definition.layout().kind() == Layout.Kind.BY_VALUE
            || definition.layout().kind() == Layout.Kind.RANGES)
        && field.part().equals(KeyPart.properties(field.part().path()))
        && !index.followsExistence()
        && definition.condition() == null
        && !definition.isUnique();
  }

  private static void require(boolean holds, String reason) {
    if (!holds) {
      throw new InvalidInputException(reason);
    }
  }
}
