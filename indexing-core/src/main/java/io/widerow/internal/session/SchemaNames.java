package io.widerow.internal.session;

import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;

/** Finds columns and fields as CQL does: by their exact names. */
final class SchemaNames {
  private SchemaNames() {}

  static Column column(TableShape shape, String name) {
    Column column = shape.find(name);
    if (column == null || !column.name().equals(name)) {
      throw Refusals.invalid("Undefined column name " + name + " in table " + shape);
    }
    return column;
  }

  static int field(UserDefinedType type, String name) {
    int position = Names.fieldsOf(type).indexOf(name);
    if (position < 0) {
      throw Refusals.invalid("Type " + type.getName() + " has no field " + name);
    }
    return position;
  }
}
