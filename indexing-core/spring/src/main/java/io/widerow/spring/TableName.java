package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.context.DriverContext;
import java.lang.reflect.Field;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.cassandra.core.CassandraTemplate;
import org.springframework.data.cassandra.core.StatementFactory;
import org.springframework.data.cassandra.core.cql.CassandraAccessor;
import org.springframework.data.cassandra.core.cql.CqlOperations;
import org.springframework.data.cassandra.core.cql.SessionCallback;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentEntity;
import org.springframework.util.ReflectionUtils;

/**
 * The table that a template would use for an entity now. An application can route each call to
 * another session, keyspace or table, so this is worked out for every call: one tenant's query must
 * never read another's index.
 *
 * @param driver identifies the session, since its proxies and wrappers all share one context
 * @param keyspace null if neither the entity nor the session names one
 */
record TableName(DriverContext driver, @Nullable CqlIdentifier keyspace, CqlIdentifier table) {
  /** Spring Data has a setter for it, and no getter. */
  private static final Field KEYSPACE_PROVIDER =
      requireNonNull(
          ReflectionUtils.findField(StatementFactory.class, "keyspaceProvider"),
          "This version of Spring Data Cassandra is not supported");

  static {
    ReflectionUtils.makeAccessible(KEYSPACE_PROVIDER);
  }

  static TableName of(CassandraOperations operations, CassandraPersistentEntity<?> entity) {
    CqlOperations cql = operations.getCqlOperations();
    CqlSession session = requireNonNull(cql.execute((SessionCallback<CqlSession>) s -> s));
    CqlIdentifier chosen =
        cql instanceof CassandraAccessor template ? template.getKeyspace() : null;
    return of(
        session.getContext(),
        Optional.ofNullable(chosen).or(session::getKeyspace),
        operations instanceof CassandraTemplate template ? template.getStatementFactory() : null,
        entity);
  }

  /** {@code current} is the keyspace of a statement that names none. */
  static TableName of(
      DriverContext driver,
      Optional<CqlIdentifier> current,
      @Nullable StatementFactory statements,
      CassandraPersistentEntity<?> entity) {
    CqlIdentifier table = entity.getTableName();
    CqlIdentifier named =
        statements != null
                && ReflectionUtils.getField(KEYSPACE_PROVIDER, statements)
                    instanceof StatementFactory.KeyspaceProvider provider
            ? provider.getKeyspace(entity, table)
            : entity.getKeyspace();
    return new TableName(driver, named != null ? named : current.orElse(null), table);
  }

  @Override
  public String toString() {
    return (keyspace == null ? "" : keyspace.asCql(true) + ".") + table.asCql(true);
  }
}
