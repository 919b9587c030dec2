package io.widerow.examples.spark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns Spark's rows and Scala's collections into the Java values that the library takes. */
final class SparkValues {
  private SparkValues() {}

  /** The columns of an entity, or the fields of a UDT, by name. */
  static Map<String, Object> fields(Row row) {
    Map<String, Object> fields = new LinkedHashMap<>();
    String[] names = row.schema().fieldNames();
    for (int i = 0; i < names.length; i++) {
      fields.put(names[i], toJava(row.get(i)));
    }
    return fields;
  }

  private static @Nullable Object toJava(@Nullable Object value) {
    if (value instanceof Row struct) {
      return fields(struct);
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      CollectionConverters.asJava(map).forEach((k, v) -> entries.put(toJava(k), toJava(v)));
      return entries;
    } else if (value instanceof scala.collection.Seq<?> array) {
      List<@Nullable Object> elements = new ArrayList<>();
      CollectionConverters.asJava(array).forEach(element -> elements.add(toJava(element)));
      return elements;
    }
    return value instanceof java.sql.Date date ? date.toLocalDate() : value;
  }
}
