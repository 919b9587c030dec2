package io.widerow.spring;

import com.google.common.primitives.Primitives;
import io.widerow.entity.EntityRow;
import io.widerow.index.KeyPart;
import io.widerow.query.Find;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.data.cassandra.core.convert.CassandraConverter;
import org.springframework.data.cassandra.core.convert.QueryMapper;
import org.springframework.data.cassandra.core.cql.QueryOptions;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentEntity;
import org.springframework.data.cassandra.repository.query.CassandraQueryMethod;
import org.springframework.data.cassandra.repository.query.ReactiveCassandraQueryMethod;
import org.springframework.data.core.ReactiveWrappers;
import org.springframework.data.geo.Point;
import org.springframework.data.repository.query.ParametersParameterAccessor;
import org.springframework.data.repository.query.ReturnedType;
import org.springframework.data.repository.query.parser.PartTree;

/** A derived repository method that an index may serve, whether blocking or reactive. */
final class IndexedMethod {
  /** What the method returns. */
  enum Shape {
    FIND,
    DELETE,
    COUNT,
    EXISTS,
    PAGE,
    SLICE,
    WINDOW,
    MANY,
    ONE
  }

  /** One call, ready to run. */
  record Call(Find<EntityRow> find, Paging paging, ResultReader reader, OpenTable table) {
    Find<EntityRow> capped() {
      return find.limit(paging.most());
    }

    Object read(EntityRow row) {
      return reader.read(row, table);
    }

    List<Object> read(List<EntityRow> rows) {
      List<Object> results = new ArrayList<>(rows.size());
      rows.forEach(row -> results.add(read(row)));
      return results;
    }

    /** The query itself, for a method that returns it. */
    Find<Object> unread() {
      return capped().map(this::read);
    }

    /** The most rows that show whether a single result is the only one. */
    Find<EntityRow> upToTwo(boolean takesFirst) {
      return find.limit(Math.min(paging.most(), takesFirst ? 1 : 2));
    }

    @Nullable Object single(List<EntityRow> rows) {
      if (rows.size() > 1) {
        throw new IncorrectResultSizeDataAccessException(1);
      }
      return rows.isEmpty() ? null : read(rows.get(0));
    }
  }

  private final CassandraQueryMethod method;
  private final @Nullable String index;
  private final PartTree tree;
  private final DerivedQuery query;
  private final EntityColumns columns;
  private final CassandraConverter converter;
  private final ApplicationEventPublisher events;
  private final Map<Class<?>, ResultReader> readers = new ConcurrentHashMap<>();

  private IndexedMethod(
      CassandraQueryMethod method,
      @Nullable String index,
      PartTree tree,
      EntityColumns columns,
      CassandraConverter converter,
      ApplicationEventPublisher events) {
    this.method = method;
    this.index = index;
    this.tree = tree;
    this.query = new DerivedQuery(tree, columns, new QueryMapper(converter));
    this.columns = columns;
    this.converter = converter;
    this.events = events;
  }

  /** Null for a method that stays Spring Data's, whatever the indexes are. */
  static @Nullable IndexedMethod of(
      Method declared,
      CassandraQueryMethod method,
      CassandraConverter converter,
      ApplicationEventPublisher events) {
    ReturnedType returned = method.getResultProcessor().getReturnedType();
    if (method.hasAnnotatedQuery()
        || method.hasConsistencyLevel()
        || method.isResultSetQuery()
        || method.isSearchQuery()
        || Stream.of(declared.getParameterTypes()).anyMatch(ReactiveWrappers::supports)) {
      return null;
    }
    PartTree tree = new PartTree(method.getName(), returned.getDomainType());
    if (tree.isDistinct()) {
      return null;
    }
    EntityColumns columns = EntityColumns.of(converter, returned.getDomainType());
    UsingIndex using = AnnotatedElementUtils.findMergedAnnotation(declared, UsingIndex.class);
    try {
      return new IndexedMethod(
          method, using == null ? null : using.value(), tree, columns, converter, events);
    } catch (IllegalArgumentException notAColumn) {
      return null;
    }
  }

  /** Whether Spring Data cannot take the method, so that only an index can answer it. */
  static boolean needsAnIndex(Method declared, CassandraQueryMethod method) {
    return method.isPageQuery()
        || method.getReturnedObjectType() == Find.class
        || AnnotatedElementUtils.hasAnnotation(declared, UsingIndex.class)
        || Stream.of(declared.getParameterTypes())
            .anyMatch(type -> type.getPackageName().equals(Point.class.getPackageName()));
  }

  CassandraQueryMethod queryMethod() {
    return method;
  }

  CassandraPersistentEntity<?> entity() {
    return columns.entity();
  }

  boolean takesFirst() {
    return tree.isLimiting();
  }

  Shape shape() {
    if (method.getReturnedObjectType() == Find.class) {
      return Shape.FIND;
    } else if (tree.isDelete()) {
      return Shape.DELETE;
    } else if (tree.isCountProjection()) {
      return Shape.COUNT;
    } else if (tree.isExistsProjection()) {
      return Shape.EXISTS;
    } else if (method.isPageQuery()) {
      return Shape.PAGE;
    } else if (method.isSliceQuery()) {
      return Shape.SLICE;
    } else if (method.isScrollQuery()) {
      return Shape.WINDOW;
    }
    return returnsMany() ? Shape.MANY : Shape.ONE;
  }

  /** A reactive method calls itself a stream query even if it returns a Mono. */
  boolean returnsMany() {
    return method.isCollectionQuery()
        || (method.isStreamQuery() && !(method instanceof ReactiveCassandraQueryMethod));
  }

  /** What a delete that does not return its entities gives; null if it returns nothing. */
  @Nullable Object resultOfDelete(long deleted) {
    Class<?> type = Primitives.wrap(method.getReturnedObjectType());
    if (type == Boolean.class) {
      return deleted > 0;
    }
    return Number.class.isAssignableFrom(type) ? number(deleted) : null;
  }

  /** A count as the type that the method returns. */
  Number number(long count) {
    return Primitives.wrap(method.getReturnedObjectType()) == Integer.class
        ? (Number) Math.toIntExact(count)
        : (Number) count;
  }

  Paging paging(Object[] values) {
    return Paging.of(arguments(values), tree.getResultLimit());
  }

  /**
   * Sends no request.
   *
   * @param mayDecline whether Spring Data can take the call instead
   * @return null if Spring Data should answer, although an index might
   */
  @Nullable Call bind(Object[] values, Paging paging, OpenTable table, boolean mayDecline) {
    ParametersParameterAccessor arguments = arguments(values);
    Class<?> domain = columns.entity().getType();
    ReturnedType returned =
        projects()
            ? method.getResultProcessor().withDynamicProjection(arguments).getReturnedType()
            : ReturnedType.of(domain, domain, converter.getProjectionFactory());
    List<KeyPart> order = query.order(arguments.getSort());
    if (Stream.of(values).anyMatch(QueryOptions.class::isInstance)
        || paging.continuesCassandra()
        || isRawValue(returned.getReturnedType())
        || (mayDecline && query.followsPrimaryKey(table.metadata(), order))
        || (mayDecline && query.reliesOnAnAnalyzer(table))) {
      return null;
    }
    ResultReader reader =
        readers.computeIfAbsent(
            returned.getReturnedType(),
            unused -> new ResultReader(returned, columns, converter, events));
    Find<EntityRow> find = table.rows().find(query.bind(arguments.iterator(), order, table));
    return new Call(reader.narrow(index == null ? find : find.using(index)), paging, reader, table);
  }

  /** Whether the return type says what a result is. */
  private boolean projects() {
    return switch (shape()) {
      case FIND, DELETE, COUNT, EXISTS -> false;
      default -> true;
    };
  }

  private boolean isRawValue(Class<?> type) {
    return !type.isAssignableFrom(columns.entity().getType())
        && (Map.class.isAssignableFrom(type)
            || converter.getCustomConversions().isSimpleType(type));
  }

  private ParametersParameterAccessor arguments(Object[] values) {
    return new ParametersParameterAccessor(method.getParameters(), values);
  }
}
