package io.widerow.it.support;

import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.CqlRequestAsyncProcessor;
import com.datastax.oss.driver.internal.core.cql.CqlRequestSyncProcessor;
import com.datastax.oss.driver.internal.core.session.DefaultSession;
import com.datastax.oss.driver.internal.core.session.RequestProcessor;
import com.datastax.oss.driver.internal.core.session.RequestProcessorRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Counts and records the real requests of a session, from all threads, as they are sent. Preparing
 * a statement is not counted, nor are the driver's retries.
 *
 * <p>It is a request processor, not a {@code RequestTracker}: the driver calls a tracker after it
 * has answered the caller, so a count could miss the last request, and tells it no warnings.
 */
public final class RequestRecorder {
  private final LongAdder count = new LongAdder();
  private volatile AtomicInteger chain;
  private final List<List<SentRequest>> recordings = new ArrayList<>();

  /** How many requests have been sent so far. */
  public long count() {
    return count.sum();
  }

  /** The requests sent while the action ran, in order. Nothing is kept at other times. */
  public List<SentRequest> during(Runnable action) {
    List<SentRequest> recording = new ArrayList<>();
    synchronized (this) {
      recordings.add(recording);
    }
    try {
      action.run();
    } finally {
      synchronized (this) {
        recordings.remove(recordings.size() - 1);
      }
    }
    return List.copyOf(recording);
  }

  /**
   * The round trips before a call is answered: the longest chain of requests in which each was sent
   * after the reply to the one before. A thread that stalls between two requests makes it longer.
   */
  public int roundTripsOf(Supplier<CompletionStage<?>> call) {
    AtomicInteger longest = new AtomicInteger();
    chain = longest;
    try {
      return call.get().thenApply(answer -> longest.get()).toCompletableFuture().join();
    } finally {
      chain = null;
    }
  }

  /** A builder of sessions that report here. Pass it to {@code Cluster.configure}. */
  public CqlSessionBuilder sessionBuilder() {
    return new CqlSessionBuilder() {
      @Override
      protected DriverContext buildContext(
          DriverConfigLoader config, ProgrammaticArguments arguments) {
        return new RecordingContext(config, arguments);
      }
    };
  }

  private synchronized void record(SentRequest request) {
    count.increment();
    recordings.forEach(recording -> recording.add(request));
  }

  private final class RecordingContext extends DefaultDriverContext {
    RecordingContext(DriverConfigLoader config, ProgrammaticArguments arguments) {
      super(config, arguments);
    }

    @Override
    protected RequestProcessorRegistry buildRequestProcessorRegistry() {
      RecordingProcessor async = new RecordingProcessor();
      // The first processor that can take a request gets it.
      List<RequestProcessor<?, ?>> processors =
          new ArrayList<>(List.of(async, new CqlRequestSyncProcessor(async)));
      super.buildRequestProcessorRegistry().getProcessors().forEach(processors::add);
      return new RequestProcessorRegistry(
          getSessionName(), processors.toArray(new RequestProcessor<?, ?>[0]));
    }
  }

  private final class RecordingProcessor extends CqlRequestAsyncProcessor {
    @Override
    public CompletionStage<AsyncResultSet> process(
        Statement<?> request, DefaultSession session, InternalDriverContext context, String log) {
      String consistency =
          request.getConsistencyLevel() != null
              ? request.getConsistencyLevel().name()
              : Conversions.resolveExecutionProfile(request, context)
                  .getString(DefaultDriverOption.REQUEST_CONSISTENCY);
      AtomicInteger longest = chain;
      int place = longest == null ? 0 : longest.get() + 1;
      CompletableFuture<AsyncResultSet> answer =
          super.process(request, session, context, log).toCompletableFuture();
      record(new SentRequest(request, consistency, answer));
      return longest == null
          ? answer
          : answer.whenComplete((rows, failure) -> longest.accumulateAndGet(place, Math::max));
    }
  }
}
