package io.widerow.spring;

import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.collect.Sets;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.springframework.data.cassandra.core.convert.QueryMapper;
import org.springframework.data.core.PropertyReferenceException;
import org.springframework.data.domain.Sort;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.PartTree;

/** The condition and the order that a repository method's name gives. */
final class DerivedQuery {
  private static final Set<Part.Type> ONE_VALUE =
      EnumSet.of(Part.Type.SIMPLE_PROPERTY, Part.Type.TRUE, Part.Type.FALSE);
  private static final Set<Part.Type> EQUALITIES = Sets.union(ONE_VALUE, Set.of(Part.Type.IN));
  private static final Set<Part.Type> RANGES =
      EnumSet.of(
          Part.Type.LESS_THAN,
          Part.Type.LESS_THAN_EQUAL,
          Part.Type.GREATER_THAN,
          Part.Type.GREATER_THAN_EQUAL,
          Part.Type.BEFORE,
          Part.Type.AFTER,
          Part.Type.BETWEEN);

  private final Sort namedOrder;
  private final EntityColumns columns;

  /** An OR of ANDs. */
  private final List<List<DerivedCondition>> branches;

  /** Throws {@link IllegalArgumentException} if a property is not a column or a UDT field. */
  DerivedQuery(PartTree tree, EntityColumns columns, QueryMapper values) {
    this.namedOrder = tree.getSort();
    this.columns = columns;
    this.branches =
        tree.map(branch -> branch.map(part -> new DerivedCondition(part, columns, values)).toList())
            .toList();
  }

  Query bind(Iterator<Object> values, List<KeyPart> order, OpenTable table) {
    PeekingIterator<Object> arguments = Iterators.peekingIterator(values);
    List<Condition> any = new ArrayList<>();
    for (List<DerivedCondition> branch : branches) {
      List<Condition> all = new ArrayList<>();
      branch.forEach(condition -> all.add(condition.bind(arguments, table)));
      all.stream().reduce(Condition::and).ifPresent(any::add);
    }
    if (arguments.hasNext()) {
      throw new InvalidInputException("The method has an argument that its name has no use for");
    }
    return new Query(any.stream().reduce(Condition::or).orElseGet(Condition::all), order, false);
  }

  /** The order in the name, followed by the caller's. */
  List<KeyPart> order(Sort given) {
    return namedOrder.and(given).map(this::part).toList();
  }

  private KeyPart part(Sort.Order order) {
    Sort.NullHandling opposite =
        order.isAscending() ? Sort.NullHandling.NULLS_LAST : Sort.NullHandling.NULLS_FIRST;
    if (order.getNullHandling() == opposite) {
      throw new NoIndexException("An index sorts nulls below all values, so not by " + order);
    }
    try {
      KeyPart part = KeyPart.asc(columns.pathOf(order.getProperty()));
      part = order.isIgnoreCase() ? part.ignoreCase() : part;
      return order.isDescending() ? part.descending() : part;
    } catch (IllegalArgumentException | PropertyReferenceException e) {
      throw new InvalidInputException("Cannot sort: " + e.getMessage(), e);
    }
  }

  /**
   * Whether Cassandra answers this from the primary key with no filtering. Such a method worked
   * before it had an index, so it keeps its order and its single request.
   */
  boolean followsPrimaryKey(TableMetadata table, List<KeyPart> order) {
    if (branches.size() > 1) {
      return false;
    }
    List<DerivedCondition> left = new ArrayList<>(branches.isEmpty() ? List.of() : branches.get(0));
    if (left.isEmpty()) {
      return order.isEmpty();
    }
    // Cassandra cannot page through several partitions in order.
    Set<Part.Type> fixing = order.isEmpty() ? EQUALITIES : ONE_VALUE;
    for (String column : names(table.getPartitionKey())) {
      if (!remove(left, column, fixing)) {
        return false;
      }
    }
    List<String> clustering = names(table.getClusteringColumns().keySet());
    int fixed = 0;
    while (fixed < clustering.size() && remove(left, clustering.get(fixed), ONE_VALUE)) {
      fixed++;
    }
    // An order may leave out only those columns. Lists of values and one range may follow them.
    int listed = fixed;
    while (listed < clustering.size() && remove(left, clustering.get(listed), EQUALITIES)) {
      listed++;
    }
    if (listed < clustering.size()) {
      remove(left, clustering.get(listed), RANGES);
    }
    List<ClusteringOrder> stored = List.copyOf(table.getClusteringColumns().values());
    Set<Boolean> reversals = new HashSet<>();
    int next = 0;
    for (KeyPart part : order) {
      int position = clustering.indexOf(part.path());
      if (position < next || position > Math.max(next, fixed) || part.ignoresCase()) {
        return false;
      }
      reversals.add(part.isDescending() != (stored.get(position) == ClusteringOrder.DESC));
      next = position + 1;
    }
    return left.isEmpty() && reversals.size() < 2;
  }

  /**
   * Whether a native index, and none of ours, decides what a condition matches. Tested as an exact
   * filter, it would lose matches that the method had before its entity declared an index.
   */
  boolean reliesOnAnAnalyzer(OpenTable table) {
    Set<String> analyzed = table.analyzedColumns();
    return !analyzed.isEmpty()
        && branches.stream()
            .flatMap(List::stream)
            .map(DerivedCondition::subject)
            .filter(subject -> analyzed.contains(subject.path()) && !subject.ignoresCase())
            .anyMatch(
                subject -> table.parts().stream().noneMatch(p -> p.path().equals(subject.path())));
  }

  private static boolean remove(List<DerivedCondition> from, String column, Set<Part.Type> types) {
    return from.removeIf(c -> c.subject().equals(KeyPart.asc(column)) && types.contains(c.type()));
  }

  private static List<String> names(Collection<ColumnMetadata> columns) {
    return columns.stream().map(column -> column.getName().asInternal()).toList();
  }
}
