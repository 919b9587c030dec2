package io.widerow.spring;

import static java.util.Objects.requireNonNull;

import io.widerow.entity.EntityRow;
import io.widerow.error.WiderowException;
import io.widerow.spring.IndexedMethod.Call;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.cassandra.core.ReactiveCassandraOperations;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * As {@link BlockingIndexQuery}, for a reactive repository. Nothing is read before a subscription.
 *
 * @param table gives the table that the repository uses now, or nothing if that is not an open one
 */
record ReactiveIndexQuery(
    IndexedMethod method,
    Mono<OpenTable> table,
    ReactiveCassandraOperations operations,
    @Nullable RepositoryQuery springs)
    implements RepositoryQuery {
  @Override
  public QueryMethod getQueryMethod() {
    return method.queryMethod();
  }

  @Override
  public Object execute(Object[] values) {
    Flux<Object> results = Flux.defer(() -> answer(values));
    return method.returnsMany() ? results : results.singleOrEmpty();
  }

  private Flux<Object> answer(Object[] values) {
    // Once the index has given a result or a cursor, Spring Data cannot take over.
    AtomicBoolean begun = new AtomicBoolean();
    return Mono.fromSupplier(() -> method.paging(values))
        .doOnNext(paging -> begun.set(paging.continuesIndex()))
        .flatMap(
            paging ->
                table.mapNotNull(
                    open -> method.bind(values, paging, open, springs != null && !begun.get())))
        .map(call -> Flux.<Object>from(run(call)).doOnNext(result -> begun.set(true)))
        .switchIfEmpty(Mono.fromSupplier(() -> fallBack(values, begun.get(), null)))
        .flatMapMany(results -> results)
        .onErrorResume(Failures::isRefusal, refusal -> fallBack(values, begun.get(), refusal));
  }

  private Flux<Object> fallBack(Object[] values, boolean begun, @Nullable Throwable refusal) {
    RepositoryQuery fallback = springs;
    if (fallback == null || begun) {
      return Flux.error(
          Failures.unanswered(
              getQueryMethod(), refusal != null ? refusal : Failures.notAsked(), null));
    }
    return Flux.<Object>defer(
            () -> Flux.<Object>from((Publisher<?>) requireNonNull(fallback.execute(values))))
        .onErrorMap(
            InvalidDataAccessApiUsageException.class,
            e -> refusal == null ? e : Failures.unanswered(getQueryMethod(), refusal, e));
  }

  private Publisher<?> run(Call call) {
    Paging paging = call.paging();
    return switch (method.shape()) {
      case FIND -> Mono.just(call.unread());
      case DELETE -> delete(call);
      case COUNT -> count(call).map(method::number);
      case EXISTS -> Mono.fromCompletionStage(call.find().limit(1).countAsync()).map(n -> n > 0);
      case ONE ->
          Mono.fromCompletionStage(call.upToTwo(method.takesFirst()).listAsync())
              .mapNotNull(call::single);
      case MANY ->
          (paging.pageable().isPaged()
                  ? readPage(call).flatMapIterable(PageReader::rows)
                  : all(call))
              .map(call::read);
      case SLICE -> readPage(call).map(read -> paging.slice(call.read(read.rows()), read));
      case WINDOW -> readPage(call).map(read -> Paging.window(call.read(read.rows()), read));
      case PAGE ->
          readPage(call)
              .flatMap(
                  read ->
                      Mono.justOrEmpty(paging.totalOf(read))
                          .switchIfEmpty(count(call))
                          .map(total -> paging.page(call.read(read.rows()), total)));
    };
  }

  private static Mono<Long> count(Call call) {
    return Mono.fromCompletionStage(() -> call.capped().countAsync());
  }

  private static Mono<PageReader> readPage(Call call) {
    PageReader reader = call.paging().reader(call.find());
    return reader.isDone()
        ? Mono.just(reader)
        : Mono.fromCompletionStage(reader::readMoreAsync)
            .repeat(() -> !reader.isDone())
            .then(Mono.just(reader));
  }

  private Publisher<?> delete(Call call) {
    Flux<Object> deleted =
        all(call)
            .map(call::read)
            .concatMap(
                entity ->
                    operations
                        .delete(entity)
                        .onErrorMap(WiderowException.class, Failures::translate));
    return method.returnsMany() ? deleted : deleted.count().mapNotNull(method::resultOfDelete);
  }

  private static Flux<EntityRow> all(Call call) {
    return JdkFlowAdapter.flowPublisherToFlux(call.capped().publisher());
  }
}
