package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import io.widerow.index.Index;
import java.util.List;

/**
 * A bean that declares indexes of an entity, in addition to those of its {@link WiderowIndex}
 * annotations. The definitions name columns, not properties.
 *
 * <pre>{@code
 * @Bean
 * EntityIndexes openOrders() {
 *   return EntityIndexes.of(
 *       Order.class,
 *       Index.named("open").on("placed").onlyWhere(where("status").is("OPEN")).build());
 * }
 * }</pre>
 *
 * @param entity a class that Spring Data maps to a table
 * @param indexes the definitions
 */
public record EntityIndexes(Class<?> entity, List<Index> indexes) {
  /**
   * Copies the definitions.
   *
   * @param entity a class that Spring Data maps to a table
   * @param indexes the definitions
   */
  public EntityIndexes {
    requireNonNull(entity, "entity");
    indexes = List.copyOf(indexes);
  }

  /**
   * Declares indexes.
   *
   * @param entity a class that Spring Data maps to a table
   * @param indexes the definitions. With none, repositories use those that the catalog has.
   * @return the declaration
   */
  public static EntityIndexes of(Class<?> entity, Index... indexes) {
    return new EntityIndexes(entity, List.of(indexes));
  }
}
