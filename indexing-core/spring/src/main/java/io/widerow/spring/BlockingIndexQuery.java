package io.widerow.spring;

import io.widerow.entity.EntityRow;
import io.widerow.error.WiderowException;
import io.widerow.spring.IndexedMethod.Call;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;

/**
 * Answers a repository method from an index if one serves the call, and else as Spring Data does.
 *
 * @param table gives the table that the repository uses now, or null if that is not an open one
 * @param springs Spring Data's own query; null if it cannot take the method
 */
record BlockingIndexQuery(
    IndexedMethod method,
    Supplier<@Nullable OpenTable> table,
    CassandraOperations operations,
    @Nullable RepositoryQuery springs)
    implements RepositoryQuery {

  @Override
  public QueryMethod getQueryMethod() {
    return method.queryMethod();
  }

  @Override
  public @Nullable Object execute(Object[] values) {
    RepositoryQuery fallback = springs;
    WiderowException refusal = null;
    try {
      Paging paging = method.paging(values);
      fallback = paging.continuesIndex() ? null : springs;
      OpenTable open = table.get();
      Call call = open == null ? null : method.bind(values, paging, open, fallback != null);
      if (call != null) {
        return run(call);
      }
    } catch (WiderowException e) {
      if (!Failures.isRefusal(e)) {
        throw e;
      }
      refusal = e;
    }
    if (fallback == null) {
      throw Failures.unanswered(
          getQueryMethod(), refusal != null ? refusal : Failures.notAsked(), null);
    }
    try {
      return fallback.execute(values);
    } catch (InvalidDataAccessApiUsageException e) {
      throw refusal == null ? e : Failures.unanswered(getQueryMethod(), refusal, e);
    }
  }

  private @Nullable Object run(Call call) {
    Paging paging = call.paging();
    return switch (method.shape()) {
      case FIND -> call.unread();
      case DELETE -> delete(call);
      case COUNT -> method.number(call.capped().count());
      case EXISTS -> call.find().limit(1).count() > 0;
      case ONE -> call.single(call.upToTwo(method.takesFirst()).list());
      case MANY -> many(call);
      case SLICE -> {
        PageReader read = readPage(call);
        yield paging.slice(call.read(read.rows()), read);
      }
      case WINDOW -> {
        PageReader read = readPage(call);
        yield Paging.window(call.read(read.rows()), read);
      }
      case PAGE -> {
        PageReader read = readPage(call);
        Long total = paging.totalOf(read);
        yield paging.page(call.read(read.rows()), total != null ? total : call.capped().count());
      }
    };
  }

  /** Deletes by the template, so that events and versions work as they do for one entity. */
  private @Nullable Object delete(Call call) {
    List<Object> deleted = new ArrayList<>();
    long count = 0;
    for (Iterator<EntityRow> rows = call.capped().stream().iterator(); rows.hasNext(); count++) {
      Object entity = call.read(rows.next());
      try {
        operations.delete(entity);
      } catch (WiderowException e) {
        // Untranslated, a refused write would be taken for a refused query, and sent to Spring
        // Data.
        throw Failures.translate(e);
      }
      if (method.returnsMany()) {
        deleted.add(entity);
      }
    }
    return method.returnsMany() ? deleted : method.resultOfDelete(count);
  }

  private Object many(Call call) {
    boolean streams = method.queryMethod().isStreamQuery();
    if (call.paging().pageable().isPaged()) {
      List<Object> page = call.read(readPage(call).rows());
      return streams ? page.stream() : page;
    }
    return streams
        ? Failures.translating(call.capped().stream()).map(call::read)
        : call.read(call.capped().list());
  }

  private static PageReader readPage(Call call) {
    PageReader reader = call.paging().reader(call.find());
    reader.readAll();
    return reader;
  }
}
