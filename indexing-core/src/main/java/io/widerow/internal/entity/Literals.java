package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.GettableByIndex;
import com.fasterxml.jackson.databind.JsonNode;
import io.widerow.error.InvalidInputException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the values of a stored condition as JSON that {@link Values} reads back to the same. */
public final class Literals {
  private static final List<Class<?>> WRITTEN_AS_THEY_ARE =
      List.of(
          Boolean.class,
          Enum.class,
          UUID.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          InetAddress.class,
          ByteBuffer.class,
          CqlDuration.class,
          GettableByIndex.class,
          JsonNode.class);

  private Literals() {}

  /** Refuses, naming {@code field}, a value that only the session's own codecs could read. */
  public static JsonNode toJson(String field, Object value) {
    return JsonTrees.toJson(plain(field, value));
  }

  private static @Nullable Object plain(String field, @Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return plain(field, optional.orElse(null));
    } else if (value instanceof Date date) {
      return Scalars.instant(date);
    } else if (value instanceof ZonedDateTime time) {
      return time.toOffsetDateTime();
    } else if (value instanceof Collection<?> elements) {
      return elements.stream().map(element -> plain(field, element)).toList();
    } else if (value instanceof Record) {
      return plain(field, ObjectType.of(value.getClass()).toMap(value));
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(plain(field, key), plain(field, item)));
      return entries;
    } else if (value == null
        || Scalars.isBuiltIn(value)
        || WRITTEN_AS_THEY_ARE.stream().anyMatch(type -> type.isInstance(value))) {
      return value;
    }
    throw new InvalidInputException(
        "The condition on "
            + field
            + " cannot be stored with a "
            + value.getClass().getSimpleName()
            + ", since other clients may lack its codec; give the value as the column stores it");
  }
}
