package io.widerow.compare;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Rows of the user's table, as maps, in a fixed random order. */
record Sample(Schema schema, RowModel<Map<String, Object>> model, List<Map<String, Object>> rows) {
  private static final int PAGE_SIZE = 500;

  static Sample read(ScratchKeyspace scratch, TableMetadata source, int size) {
    Schema schema = scratch.schema();
    RowModel<Map<String, Object>> model = RowModel.ofMaps(schema);
    String name = Names.qualified(source.getKeyspace().asInternal(), source.getName().asInternal());
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Row row :
        scratch
            .session()
            .execute(
                SimpleStatement.newInstance(
                        "SELECT " + schema.selection() + " FROM " + name + " LIMIT ?", size)
                    .setPageSize(PAGE_SIZE)
                    .setConsistencyLevel(scratch.consistency())
                    .setTimeout(ScratchKeyspace.TIMEOUT))) {
      // A partition with static columns alone has no entity.
      if (!row.isNull(schema.primaryKey().size() - 1)) {
        rows.add(model.reader().apply(row));
      }
    }
    if (rows.isEmpty()) {
      throw new InvalidInputException("Table " + name + " has no rows to compare on");
    }
    Collections.shuffle(rows, new Random(1));
    return new Sample(schema, model, rows);
  }

  Stream<Object> values(KeyPart part) {
    ResolvedPart subject = ResolvedPart.of(schema, part);
    return rows.stream().flatMap(row -> subject.valuesIn(row::get).stream());
  }

  List<Object> someValues(KeyPart part, int most) {
    List<Object> values = values(part).limit(most).toList();
    if (values.isEmpty()) {
      throw new InvalidInputException(
          "Column " + part.path() + " is null or empty in every row of the sample");
    }
    return values;
  }

  /** A row with one column changed. */
  Map<String, Object> changed(int row, String column, Object value) {
    Map<String, Object> changed = new HashMap<>(rows.get(row));
    changed.put(column, value);
    return changed;
  }
}
