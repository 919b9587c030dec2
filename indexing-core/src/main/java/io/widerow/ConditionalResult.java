package io.widerow;

import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.WriteResult;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a conditional write ended.
 *
 * @param applied whether the condition held, so that the write was made
 * @param current if it did not apply and the entity exists, the entity as Cassandra then had it:
 *     whole after {@link IndexedTable#saveIfAbsent}, and otherwise its key and the columns that
 *     were tested
 * @param <T> the type of {@code current}
 */
public record ConditionalResult<T>(boolean applied, Optional<T> current) {
  static <T> ConditionalResult<T> of(WriteResult result, Function<Cells, T> reader) {
    return new ConditionalResult<>(
        result.applied(), Optional.ofNullable(result.current()).map(reader));
  }
}
