package io.widerow.internal.write.announced;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Names;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each field of a non-frozen UDT is a cell, so writes that tie can leave a mixture of values. */
final class UdtMixtures {
  private UdtMixtures() {}

  /** Every combination that {@code values} give of the fields that the index reads. */
  static Set<Optional<ByteBuffer>> of(
      BoundIndex index, Column column, UserDefinedType type, Set<Optional<ByteBuffer>> values) {
    if (values.size() == 1) {
      return values;
    }
    List<Set<Optional<ByteBuffer>>> fields =
        new ArrayList<>(Collections.nCopies(type.getFieldTypes().size(), Set.of(Optional.empty())));
    for (int position : fieldsRead(index, column, type)) {
      fields.set(
          position,
          values.stream()
              .map(value -> Serialized.split(type, value.orElse(null)))
              .map(
                  split ->
                      Optional.ofNullable(position < split.size() ? split.get(position) : null))
              .collect(toImmutableSet()));
    }
    Set<Optional<ByteBuffer>> mixtures = new LinkedHashSet<>();
    for (List<Optional<ByteBuffer>> mixture : Sets.cartesianProduct(fields)) {
      List<@Nullable ByteBuffer> items = new ArrayList<>();
      mixture.forEach(field -> items.add(field.orElse(null)));
      mixtures.add(Optional.of(Serialized.joinFields(items)));
    }
    // A condition may test the whole column for null.
    values.stream().filter(Optional::isEmpty).forEach(mixtures::add);
    return mixtures;
  }

  private static Set<Integer> fieldsRead(BoundIndex index, Column column, UserDefinedType type) {
    Filter condition = index.condition();
    Stream<Field> tested = condition == null ? Stream.of() : condition.matches().map(Match::field);
    return Stream.concat(index.fields().stream(), tested)
        .filter(field -> field.column().equals(column))
        .flatMap(
            field ->
                field.isWholeColumn()
                    ? IntStream.range(0, type.getFieldTypes().size()).boxed()
                    : Stream.of(
                        Names.field(
                            type, Splitter.on('.').splitToList(field.part().path()).get(1))))
        .collect(toImmutableSet());
  }
}
