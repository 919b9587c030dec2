package io.widerow.internal.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.SchemaFacts;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.TableShape;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity table and its helper tables at one moment.
 *
 * @param keyspace null if it has been dropped
 * @param stamp for {@link LiveShape#isCurrent}
 */
record Schema(
    TableShape shape, @Nullable KeyspaceMetadata keyspace, SchemaFacts facts, Object stamp) {

  Optional<TableMetadata> table(String name) {
    return Optional.ofNullable(keyspace)
        .flatMap(tables -> tables.getTable(CqlIdentifier.fromInternal(name)));
  }

  /** Null if there is no such table. */
  @Nullable UUID idOf(String table) {
    return table(table).flatMap(TableMetadata::getId).orElse(null);
  }

  boolean wasTruncatedAfter(String table, long millis) {
    UUID id = idOf(table);
    return id != null && facts.truncatedAt().getOrDefault(id, Long.MIN_VALUE) > millis;
  }

  /** Whether the table is there, with the columns of its kind and no mask. */
  boolean isIntact(HelperTable helper) {
    return table(helper.name()).filter(helper::fits).isPresent()
        && !facts.masked().containsKey(helper.name());
  }

  boolean isDamaged(HelperTable helper) {
    return table(helper.name()).isPresent() && !isIntact(helper);
  }

  /** Why an option of the entity table, the ledger or {@code indexTable} voids the promises. */
  @Nullable String optionProblem(String indexTable) {
    return Stream.of(shape.table(), HelperTable.ledger(shape.table()).name(), indexTable)
        .flatMap(name -> table(name).stream())
        .map(Shapes::optionProblem)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
