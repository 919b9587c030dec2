package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.index.Index;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.data.cassandra.core.CassandraOperations;

/**
 * Opens the tables of the entities that declare indexes. It waits until all singletons exist, since
 * any of them may create the schema, unless a repository is used sooner.
 */
final class OpenTables implements SmartInitializingSingleton {
  private record Declared(Class<?> type, TableName table) {}

  private final SessionWrapper sessions;
  private final List<EntityIndexes> beans;
  private final ObjectProvider<CassandraOperations> templates;
  private final Map<TableName, OpenTable> tables = new ConcurrentHashMap<>();
  private final Set<Declared> opened = ConcurrentHashMap.newKeySet();
  private final Set<Class<?>> inRepositories = ConcurrentHashMap.newKeySet();
  private final List<Runnable> openings = new CopyOnWriteArrayList<>();
  private volatile boolean started;

  OpenTables(
      SessionWrapper sessions,
      List<EntityIndexes> beans,
      ObjectProvider<CassandraOperations> templates) {
    this.sessions = sessions;
    this.beans = beans;
    this.templates = templates;
  }

  boolean hasIndexes(Class<?> type) {
    return !AnnotatedIndexes.on(type).isEmpty()
        || beans.stream().anyMatch(bean -> bean.entity() == type);
  }

  /**
   * Says where a repository keeps its entity.
   *
   * @return what the repository runs before each call. It opens the table unless that is done, so
   *     that rows which are saved during start-up do not leave a new index waiting for a build.
   */
  Runnable declare(EntityColumns columns, Supplier<TableName> table) {
    if (!hasIndexes(columns.entity().getType())) {
      return () -> {};
    }
    inRepositories.add(columns.entity().getType());
    // A failure is not remembered, so start-up fails even if an early caller has caught it.
    Supplier<OpenTable> once = Suppliers.memoize(() -> open(columns, table.get()));
    Runnable opening = () -> requireNonNull(once.get());
    openings.add(opening);
    if (started) {
      opening.run();
    }
    return opening;
  }

  @Override
  public void afterSingletonsInstantiated() {
    started = true;
    openings.forEach(Runnable::run);
    Set<Class<?>> types = new HashSet<>();
    beans.forEach(bean -> types.add(bean.entity()));
    for (CassandraOperations template : templates) {
      template.getConverter().getMappingContext().getTableEntities().stream()
          .filter(entity -> hasIndexes(entity.getType()))
          .forEach(entity -> types.add(entity.getType()));
    }
    types.removeAll(inRepositories);
    for (Class<?> type : types) {
      CassandraOperations template = templates.getObject();
      EntityColumns columns = EntityColumns.of(template.getConverter(), type);
      open(columns, TableName.of(template, columns.entity()));
    }
  }

  /** Null if no entity has declared indexes on that table. */
  @Nullable OpenTable get(TableName name) {
    return tables.get(name);
  }

  Collection<OpenTable> all() {
    return tables.values();
  }

  /** Blocks, unless this entity's indexes have been declared on this table before. */
  @CanIgnoreReturnValue
  OpenTable open(EntityColumns columns, TableName name) {
    Declared declared = new Declared(columns.entity().getType(), name);
    if (!opened.contains(declared)) {
      WrappedSession session = sessionOf(name);
      synchronized (this) {
        if (!opened.contains(declared)) {
          tables.put(name, session.open(name, indexesOf(columns)));
          opened.add(declared);
        }
      }
    }
    return requireNonNull(tables.get(name));
  }

  private List<Index> indexesOf(EntityColumns columns) {
    List<Index> indexes = new ArrayList<>(AnnotatedIndexes.of(columns));
    beans.stream()
        .filter(bean -> bean.entity() == columns.entity().getType())
        .forEach(bean -> indexes.addAll(bean.indexes()));
    return indexes;
  }

  WrappedSession sessionOf(TableName name) {
    WrappedSession session = sessions.of(name.driver());
    if (session == null) {
      throw new IllegalStateException(
          "Table %s has indexes, which writes would miss: its CqlSession is not a bean, or is in widerow.excluded-sessions"
              .formatted(name));
    }
    return session;
  }
}
