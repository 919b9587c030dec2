package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.entity.EntityRow;
import io.widerow.query.Find;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.data.cassandra.core.convert.CassandraConverter;
import org.springframework.data.cassandra.core.mapping.event.AfterConvertEvent;
import org.springframework.data.cassandra.core.mapping.event.AfterLoadEvent;
import org.springframework.data.projection.EntityProjection;
import org.springframework.data.projection.EntityProjectionIntrospector;
import org.springframework.data.projection.EntityProjectionIntrospector.ProjectionPredicate;
import org.springframework.data.repository.query.ReturnedType;

/** Makes entities or projections of rows, with Spring Data's converter and its events. */
final class ResultReader {
  private final CassandraConverter converter;
  private final ApplicationEventPublisher events;
  private final EntityProjection<?, ?> projection;

  /** Empty if the result may need any column. */
  private final List<String> needed;

  ResultReader(
      ReturnedType type,
      EntityColumns columns,
      CassandraConverter converter,
      ApplicationEventPublisher events) {
    this.converter = converter;
    this.events = events;
    this.projection =
        EntityProjectionIntrospector.create(
                converter.getProjectionFactory(),
                ProjectionPredicate.typeHierarchy()
                    .and(
                        (target, source) -> !converter.getCustomConversions().isSimpleType(target)),
                columns.mapping())
            .introspect(type.getReturnedType(), type.getDomainType());
    this.needed = readsOnlyItsProperties(type) ? columnsOf(type, columns) : List.of();
  }

  /** An expression, an annotation or a custom converter may read other columns. */
  private boolean readsOnlyItsProperties(ReturnedType type) {
    Class<?> returned = type.getReturnedType();
    if (!type.isProjecting()) {
      return false;
    }
    return returned.isInterface()
        ? projection.isClosedProjection()
        : returned.isRecord()
            && Stream.of(returned.getDeclaredFields()).allMatch(f -> f.getAnnotations().length == 0)
            && !converter.getCustomConversions().hasCustomReadTarget(Row.class, returned);
  }

  private static List<String> columnsOf(ReturnedType type, EntityColumns columns) {
    List<String> all = new ArrayList<>();
    for (String property : type.getInputProperties()) {
      List<String> some = columns.columnsOf(property);
      if (some == null) {
        return List.of();
      }
      all.addAll(some);
    }
    return all;
  }

  /** Reading fewer columns lets a covering index answer alone. */
  Find<EntityRow> narrow(Find<EntityRow> find) {
    return needed.isEmpty() ? find : find.select(needed.toArray(String[]::new));
  }

  Object read(EntityRow found, OpenTable table) {
    Row row = table.toDriverRow(found);
    CqlIdentifier name = table.name().table();
    events.publishEvent(new AfterLoadEvent<>(row, projection.getMappedType().getType(), name));
    Object result = converter.project(projection, row);
    events.publishEvent(new AfterConvertEvent<>(row, result, name));
    return result;
  }
}
