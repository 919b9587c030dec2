package io.widerow.internal.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.TupleType;
import io.widerow.error.InvalidInputException;
import io.widerow.error.SchemaException;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.entity.TableShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The values of one write that Cassandra has to work out, such as {@code now()}. They are noted as
 * they are met, and then fetched by selecting them all from the table's row in the catalog.
 */
final class ServerValues {
  // Cassandra's limit on the columns of a result is far higher, but each is parsed and typed.
  private static final int MAX_VALUES = 10_000;

  /** {@code position} keeps two calls of one function apart. */
  private record Selector(String cql, List<@Nullable ByteBuffer> values, int position) {}

  private final Map<Selector, Operand> known = new HashMap<>();
  private final Set<Selector> wanted = new LinkedHashSet<>();

  /** The value of {@code expression}, or UNKNOWN until it has been fetched. */
  Operand get(DataType type, String expression, List<@Nullable ByteBuffer> values, int position) {
    // Parentheses keep the type hint off the first operand alone, but would make a tuple.
    String term = type instanceof TupleType ? expression : "(" + expression + ")";
    Selector selector = new Selector("(" + type.asCql(true, false) + ") " + term, values, position);
    Operand value = known.get(selector);
    if (value == null && wanted.add(selector) && wanted.size() > MAX_VALUES) {
      throw new InvalidInputException(
          "Cassandra would have to work out more than " + MAX_VALUES + " of its values; bind them");
    }
    return value == null ? Operand.UNKNOWN : value;
  }

  boolean areWanted() {
    return !wanted.isEmpty();
  }

  CompletableFuture<Void> fetch(Requests requests, TableShape shape) {
    List<Selector> selectors = List.copyOf(wanted);
    wanted.clear();
    List<@Nullable Object> values = new ArrayList<>();
    for (Selector selector : selectors) {
      for (ByteBuffer value : selector.values) {
        if (Operand.of(value).isUnset()) {
          throw Refusals.invalid("Invalid unset value for an argument of a function");
        }
        values.add(value);
      }
    }
    values.add(shape.table());
    String cql =
        selectors.stream().map(Selector::cql).collect(joining(", ", "SELECT ", " FROM "))
            + requests.qualified(HelperTable.CATALOG.name())
            + " WHERE table_name = ? LIMIT 1";
    return requests
        .readAsGiven(SimpleStatement.newInstance(cql, values.toArray()))
        .thenAccept(
            result -> {
              Row row = result.one();
              if (row == null) {
                throw new SchemaException("The catalog has lost its record of " + shape);
              }
              for (int i = 0; i < selectors.size(); i++) {
                known.put(selectors.get(i), Operand.of(row.getBytesUnsafe(i)));
              }
            });
  }
}
