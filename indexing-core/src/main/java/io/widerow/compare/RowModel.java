package io.widerow.compare;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How rows become objects, so that every contender pays the cost of mapping.
 *
 * @param <T> the type of the entities
 * @param type the class that Widerow maps to
 * @param reader maps a row that has the primary key's columns first, and then the rest by name
 * @param getter gives the value of an entity's column
 */
public record RowModel<T>(
    Class<T> type, Function<Row, T> reader, BiFunction<T, String, @Nullable Object> getter) {
  @SuppressWarnings("unchecked") // A class literal cannot have type arguments.
  static RowModel<Map<String, Object>> ofMaps(Schema schema) {
    List<String> columns = schema.columns();
    List<TypeCodec<Object>> codecs =
        columns.stream().map(column -> schema.codec(schema.type(column))).toList();
    return new RowModel<>(
        (Class<Map<String, Object>>) (Class<?>) Map.class,
        row -> {
          Map<String, Object> map = new LinkedHashMap<>();
          for (int i = 0; i < columns.size(); i++) {
            map.put(columns.get(i), row.isNull(i) ? null : row.get(i, codecs.get(i)));
          }
          return map;
        },
        Map::get);
  }

  List<Object> values(T entity, List<String> columns) {
    List<Object> values = new ArrayList<>(columns.size());
    columns.forEach(column -> values.add(getter.apply(entity, column)));
    return values;
  }

  Function<String, @Nullable Object> cells(T entity) {
    return column -> getter.apply(entity, column);
  }
}
