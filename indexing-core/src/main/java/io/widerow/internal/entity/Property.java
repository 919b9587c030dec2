package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.google.common.reflect.TypeToken;
import io.widerow.entity.ColumnName;
import io.widerow.error.SchemaException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One property of an entity's class, and what its annotations say.
 *
 * @param ofClass the annotations of the class and its ancestors
 * @param setter null if the constructor sets it
 */
record Property(
    Class<?> owner,
    MapperAnnotations ofClass,
    String name,
    Method getter,
    @Nullable Method setter,
    @Nullable Field field) {

  Type type() {
    return TypeToken.of(owner).resolveType(getter.getGenericReturnType()).getType();
  }

  boolean isTransient() {
    return annotations().has("Transient")
        || (field != null && Modifier.isTransient(field.getModifiers()))
        || Stream.of(getter.getAnnotations())
            .anyMatch(some -> some.annotationType().getName().equals("java.beans.Transient"))
        || ofClass
            .value("TransientProperties", "value", String[].class)
            .filter(names -> List.of(names).contains(name))
            .isPresent();
  }

  boolean isStored() {
    return !isTransient() && !annotations().has("Computed");
  }

  /** The mapper's naming conventions need no code: names are matched whatever their case. */
  String column() {
    return annotations().elements().stream()
        .map(element -> element.getAnnotation(ColumnName.class))
        .filter(Objects::nonNull)
        .map(ColumnName::value)
        .findFirst()
        .or(
            () ->
                annotations()
                    .value("CqlName", "value", String.class)
                    .or(this::converted)
                    .map(cql -> CqlIdentifier.fromCql(cql).asInternal()))
        .orElse(name);
  }

  private Optional<String> converted() {
    return ofClass
        .value("NamingStrategy", "customConverterClass", Class[].class)
        .filter(converters -> converters.length > 0)
        .map(converters -> convert(converters[0]));
  }

  private String convert(Class<?> converter) {
    try {
      Constructor<?> constructor = converter.getDeclaredConstructor();
      Method method = converter.getMethod("toCassandraName", String.class);
      constructor.setAccessible(true);
      method.setAccessible(true);
      return (String) method.invoke(constructor.newInstance(), name);
    } catch (ReflectiveOperationException e) {
      throw new SchemaException("Cannot use the name converter " + converter.getName(), e);
    }
  }

  /** Where the mapper expects it among a constructor's parameters; ties keep the class's order. */
  int rank() {
    MapperAnnotations own = annotations();
    return own.value("PartitionKey", "value", Integer.class)
        .or(() -> own.value("ClusteringColumn", "value", Integer.class).map(at -> at + (1 << 16)))
        .orElse(own.has("Computed") ? Integer.MAX_VALUE : 1 << 17);
  }

  /** On the field, the getter, and the methods that the getter overrides. */
  private MapperAnnotations annotations() {
    return new MapperAnnotations(
        Stream.<AnnotatedElement>concat(
                Stream.ofNullable(field),
                TypeToken.of(owner).getTypes().rawTypes().stream()
                    .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                    .filter(
                        method ->
                            method.getName().equals(getter.getName())
                                && method.getParameterCount() == 0))
            .toList());
  }
}
