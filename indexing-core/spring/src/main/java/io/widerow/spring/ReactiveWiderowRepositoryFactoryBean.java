package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.widerow.error.WiderowException;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.data.cassandra.core.ReactiveCassandraOperations;
import org.springframework.data.cassandra.core.ReactiveCassandraTemplate;
import org.springframework.data.cassandra.core.StatementFactory;
import org.springframework.data.cassandra.core.cql.ReactiveCqlOperations;
import org.springframework.data.cassandra.core.cql.ReactiveCqlTemplate;
import org.springframework.data.cassandra.core.cql.ReactiveSessionCallback;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentEntity;
import org.springframework.data.cassandra.repository.support.ReactiveCassandraRepositoryFactory;
import org.springframework.data.cassandra.repository.support.ReactiveCassandraRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.query.QueryLookupStrategy;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.data.repository.query.ValueExpressionDelegate;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * As {@link WiderowRepositoryFactoryBean}, for a reactive repository.
 *
 * @param <T> the type of the repository
 * @param <S> the type of its entity
 * @param <I> the type of the entity's id
 */
public class ReactiveWiderowRepositoryFactoryBean<T extends Repository<S, I>, S, I>
    extends ReactiveCassandraRepositoryFactoryBean<T, S, I> implements ApplicationContextAware {
  private @Nullable ApplicationContext context;

  /**
   * Creates the factory bean.
   *
   * @param repositoryInterface the repository to implement
   */
  public ReactiveWiderowRepositoryFactoryBean(Class<? extends T> repositoryInterface) {
    super(repositoryInterface);
  }

  @Override
  public void setApplicationContext(ApplicationContext applicationContext) {
    this.context = applicationContext;
  }

  @Override
  protected ReactiveCassandraRepositoryFactory getFactoryInstance(
      ReactiveCassandraOperations operations) {
    return new Factory(operations, requireNonNull(context));
  }

  private static final class Factory extends ReactiveCassandraRepositoryFactory {
    private final ReactiveCassandraOperations operations;
    private final ApplicationContext context;
    private final OpenTables tables;

    Factory(ReactiveCassandraOperations operations, ApplicationContext context) {
      super(operations);
      this.operations = operations;
      this.context = context;
      this.tables = context.getBean(OpenTables.class);
      addRepositoryProxyPostProcessor(
          (proxy, repository) -> {
            var columns = EntityColumns.of(operations.getConverter(), repository.getDomainType());
            Runnable opening =
                tables.declare(columns, () -> requireNonNull(tableOf(columns.entity()).block()));
            proxy.addAdvice((MethodInterceptor) call -> invoke(call, opening));
          });
    }

    @Override
    protected Optional<QueryLookupStrategy> getQueryLookupStrategy(
        QueryLookupStrategy.@Nullable Key key, ValueExpressionDelegate expressions) {
      return super.getQueryLookupStrategy(key, expressions)
          .map(
              own -> new IndexLookup(own, tables, operations.getConverter(), context, this::query));
    }

    private RepositoryQuery query(IndexedMethod method, @Nullable RepositoryQuery springs) {
      return new ReactiveIndexQuery(
          method,
          Mono.defer(() -> tableOf(method.entity())).mapNotNull(tables::get),
          operations,
          springs);
    }

    private Mono<TableName> tableOf(CassandraPersistentEntity<?> entity) {
      StatementFactory statements =
          operations instanceof ReactiveCassandraTemplate template
              ? template.getStatementFactory()
              : null;
      ReactiveCqlOperations cql = operations.getReactiveCqlOperations();
      Optional<CqlIdentifier> chosen =
          Optional.ofNullable(cql instanceof ReactiveCqlTemplate own ? own.getKeyspace() : null);
      ReactiveSessionCallback<TableName> name =
          session ->
              Mono.just(
                  TableName.of(
                      session.getContext(), chosen.or(session::getKeyspace), statements, entity));
      return cql.execute(name).single();
    }

    private static @Nullable Object invoke(MethodInvocation call, Runnable opening)
        throws Throwable {
      if (!ReflectionUtils.isObjectMethod(call.getMethod())) {
        opening.run();
      }
      Object result = call.proceed();
      if (result instanceof Mono<?> mono) {
        return mono.onErrorMap(WiderowException.class, Failures::translate);
      } else if (result instanceof Flux<?> flux) {
        return flux.onErrorMap(WiderowException.class, Failures::translate);
      }
      return result;
    }
  }
}
