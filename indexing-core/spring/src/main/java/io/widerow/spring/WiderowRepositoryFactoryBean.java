package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import io.widerow.error.WiderowException;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.cassandra.repository.support.CassandraRepositoryFactory;
import org.springframework.data.cassandra.repository.support.CassandraRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.query.QueryLookupStrategy;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.data.repository.query.ValueExpressionDelegate;
import org.springframework.util.ReflectionUtils;

/**
 * Makes a repository that answers from indexes. It replaces Spring Data's factory bean by itself;
 * an application that has a factory bean of its own should extend this one.
 *
 * @param <T> the type of the repository
 * @param <S> the type of its entity
 * @param <I> the type of the entity's id
 */
public class WiderowRepositoryFactoryBean<T extends Repository<S, I>, S, I>
    extends CassandraRepositoryFactoryBean<T, S, I> implements ApplicationContextAware {
  private @Nullable ApplicationContext context;

  /**
   * Creates the factory bean.
   *
   * @param repositoryInterface the repository to implement
   */
  public WiderowRepositoryFactoryBean(Class<? extends T> repositoryInterface) {
    super(repositoryInterface);
  }

  @Override
  public void setApplicationContext(ApplicationContext applicationContext) {
    this.context = applicationContext;
  }

  @Override
  protected CassandraRepositoryFactory getFactoryInstance(CassandraOperations operations) {
    return new Factory(operations, requireNonNull(context));
  }

  private static final class Factory extends CassandraRepositoryFactory {
    private final CassandraOperations operations;
    private final ApplicationContext context;
    private final OpenTables tables;

    Factory(CassandraOperations operations, ApplicationContext context) {
      super(operations);
      this.operations = operations;
      this.context = context;
      this.tables = context.getBean(OpenTables.class);
      addRepositoryProxyPostProcessor(
          (proxy, repository) -> {
            var columns = EntityColumns.of(operations.getConverter(), repository.getDomainType());
            Runnable opening =
                tables.declare(columns, () -> TableName.of(operations, columns.entity()));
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
      return new BlockingIndexQuery(
          method, () -> tables.get(TableName.of(operations, method.entity())), operations, springs);
    }

    private static @Nullable Object invoke(MethodInvocation call, Runnable opening)
        throws Throwable {
      try {
        if (!ReflectionUtils.isObjectMethod(call.getMethod())) {
          opening.run();
        }
        return call.proceed();
      } catch (WiderowException e) {
        throw Failures.translate(e);
      }
    }
  }
}
