package io.widerow.spring;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.convert.CassandraConverter;
import org.springframework.data.cassandra.core.mapping.CassandraMappingContext;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentEntity;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentProperty;
import org.springframework.data.cassandra.core.mapping.EmbeddedEntityOperations;
import org.springframework.data.core.PropertyPath;

/** Finds the columns of an entity's properties in Spring Data's mapping. */
record EntityColumns(CassandraMappingContext mapping, CassandraPersistentEntity<?> entity) {
  static EntityColumns of(CassandraConverter converter, Class<?> type) {
    CassandraMappingContext mapping = converter.getMappingContext();
    return new EntityColumns(mapping, mapping.getRequiredPersistentEntity(type));
  }

  /**
   * The column of a dotted property path, followed by the UDT fields that the path goes through.
   *
   * @throws IllegalArgumentException if the property is not stored in one column or UDT field
   */
  String pathOf(String propertyPath) {
    List<String> names = new ArrayList<>();
    CassandraPersistentEntity<?> owner = entity;
    for (PropertyPath step : PropertyPath.from(propertyPath, entity.getTypeInformation())) {
      CassandraPersistentProperty property = owner.getPersistentProperty(step.getSegment());
      if (property == null || owner.isTupleType()) {
        throw notAColumn(propertyPath);
      }
      CassandraPersistentEntity<?> flattened = flattened(property);
      if (flattened == null) {
        names.add(property.getRequiredColumnName().asInternal());
      }
      if (step.hasNext()) {
        owner = flattened != null ? flattened : mapping.getPersistentEntity(property);
        if (owner == null || property.isCollectionLike() || property.isMap()) {
          throw notAColumn(propertyPath);
        }
      } else if (flattened != null) {
        throw notAColumn(propertyPath);
      }
    }
    return String.join(".", names);
  }

  /** As {@link #pathOf}, but an embedded object or a primary key class gives all its columns. */
  List<String> pathsOf(String propertyPath) {
    List<String> whole = columnsOf(propertyPath);
    return whole != null ? whole : List.of(pathOf(propertyPath));
  }

  /** The columns of one of the entity's own properties, or null if it has no such property. */
  @Nullable List<String> columnsOf(String propertyName) {
    CassandraPersistentProperty property = entity.getPersistentProperty(propertyName);
    return property == null ? null : columnsOf(property);
  }

  List<String> columnsOf(CassandraPersistentProperty property) {
    CassandraPersistentEntity<?> flattened = flattened(property);
    if (flattened == null) {
      return List.of(property.getRequiredColumnName().asInternal());
    }
    List<String> columns = new ArrayList<>();
    flattened.forEach(inner -> columns.addAll(columnsOf(inner)));
    return columns;
  }

  /** A primary key class and an embedded object have no column; their properties do. */
  private @Nullable CassandraPersistentEntity<?> flattened(CassandraPersistentProperty property) {
    if (property.isEmbedded()) {
      return new EmbeddedEntityOperations(mapping).getEntity(property);
    }
    return property.isCompositePrimaryKey() ? mapping.getRequiredPersistentEntity(property) : null;
  }

  private IllegalArgumentException notAColumn(String propertyPath) {
    return new IllegalArgumentException(
        "Property %s of %s is not stored in one column or UDT field"
            .formatted(propertyPath, entity.getType().getSimpleName()));
  }
}
