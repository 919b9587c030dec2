package io.widerow.spring;

import static com.google.common.base.Preconditions.checkArgument;

import java.lang.reflect.Method;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.cassandra.core.convert.CassandraConverter;
import org.springframework.data.cassandra.repository.query.CassandraQueryMethod;
import org.springframework.data.cassandra.repository.query.ReactiveCassandraQueryMethod;
import org.springframework.data.core.ReactiveWrappers;
import org.springframework.data.projection.ProjectionFactory;
import org.springframework.data.repository.core.NamedQueries;
import org.springframework.data.repository.core.RepositoryMetadata;
import org.springframework.data.repository.query.QueryLookupStrategy;
import org.springframework.data.repository.query.RepositoryQuery;

/**
 * Puts an index's query in front of Spring Data's, for the derived methods of an indexed entity.
 *
 * @param queries makes it from the method and from Spring Data's query, if Spring Data can take it
 */
record IndexLookup(
    QueryLookupStrategy springs,
    OpenTables tables,
    CassandraConverter converter,
    ApplicationEventPublisher events,
    BiFunction<IndexedMethod, @Nullable RepositoryQuery, RepositoryQuery> queries)
    implements QueryLookupStrategy {

  @Override
  public RepositoryQuery resolveQuery(
      Method method, RepositoryMetadata metadata, ProjectionFactory factory, NamedQueries named) {
    RepositoryQuery indexed =
        tables.hasIndexes(metadata.getDomainType())
            ? resolveIndexed(method, metadata, factory, named)
            : null;
    if (indexed != null) {
      return indexed;
    }
    checkArgument(
        !AnnotatedElementUtils.hasAnnotation(method, UsingIndex.class),
        "%s has @UsingIndex, but its entity declares no index, or it is not a derived query that an index can answer",
        method.getName());
    return springs.resolveQuery(method, metadata, factory, named);
  }

  private @Nullable RepositoryQuery resolveIndexed(
      Method method, RepositoryMetadata metadata, ProjectionFactory factory, NamedQueries named) {
    CassandraQueryMethod described = describe(method, metadata, factory);
    if (named.hasQuery(described.getNamedQueryName())) {
      return null;
    }
    IndexedMethod indexed = IndexedMethod.of(method, described, converter, events);
    if (indexed == null) {
      return null;
    }
    return queries.apply(
        indexed,
        IndexedMethod.needsAnIndex(method, described)
            ? null
            : springs.resolveQuery(method, metadata, factory, named));
  }

  /** As Spring Data describes it, but without the check that refuses a Page. */
  private CassandraQueryMethod describe(
      Method method, RepositoryMetadata metadata, ProjectionFactory factory) {
    if (ReactiveWrappers.supports(metadata.getReturnType(method).getType())) {
      return new ReactiveCassandraQueryMethod(
          method, metadata, factory, converter.getMappingContext()) {
        @Override
        public void verify(Method declared, RepositoryMetadata repository) {}
      };
    }
    return new CassandraQueryMethod(method, metadata, factory, converter.getMappingContext()) {
      @Override
      public void verify(Method declared, RepositoryMetadata repository) {}
    };
  }
}
