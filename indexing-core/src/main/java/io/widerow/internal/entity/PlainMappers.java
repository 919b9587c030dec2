package io.widerow.internal.entity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import io.widerow.entity.EntityMapper;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Mappers for entities that have no class of their own. */
final class PlainMappers {
  record Plain<T>(
      Function<T, Map<String, ?>> writer, Function<EntityRow, T> reader, List<String> columns)
      implements EntityMapper<T> {
    @Override
    public Map<String, ?> toColumns(T entity) {
      return writer.apply(entity);
    }

    @Override
    public T fromRow(EntityRow row) {
      return reader.apply(row);
    }
  }

  private PlainMappers() {}

  static EntityMapper<EntityRow> rows(List<String> columns) {
    return new Plain<>(EntityRow::toMap, row -> row, columns);
  }

  /** Null for any other type. */
  @SuppressWarnings("unchecked") // Each branch has checked what T is.
  static <T> @Nullable EntityMapper<T> of(Class<T> type) {
    if (type == EntityRow.class) {
      return (EntityMapper<T>) rows(List.of());
    } else if (type == Map.class) {
      return (EntityMapper<T>) new Plain<Map<String, ?>>(map -> map, EntityRow::toMap, List.of());
    } else if (type == ObjectNode.class || type == JsonNode.class) {
      return (EntityMapper<T>)
          new Plain<JsonNode>(PlainMappers::fields, EntityRow::toJson, List.of());
    }
    return null;
  }

  private static Map<String, ?> fields(JsonNode node) {
    if (!node.isObject()) {
      throw new InvalidInputException("An entity must be a JSON object, not " + node.getNodeType());
    }
    return ImmutableMap.copyOf(node.properties());
  }
}
