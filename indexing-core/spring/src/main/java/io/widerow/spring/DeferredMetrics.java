package io.widerow.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.widerow.config.MicrometerListener;
import io.widerow.config.WiderowListener;

/** Publishes meters once there is a registry, which may itself depend on the session. */
final class DeferredMetrics implements WiderowListener, MeterBinder {
  private volatile WiderowListener meters = WiderowListener.NONE;

  @Override
  public void bindTo(MeterRegistry registry) {
    meters = new MicrometerListener(registry);
  }

  @Override
  public void onOperation(
      String table, WiderowListener.Operation operation, long nanos, boolean succeeded) {
    meters.onOperation(table, operation, nanos, succeeded);
  }

  @Override
  public void onRequest(String table, WiderowListener.Request request) {
    meters.onRequest(table, request);
  }

  @Override
  public void onRowsRead(String table, String index, int confirmed, int checked, int stale) {
    meters.onRowsRead(table, index, confirmed, checked, stale);
  }

  @Override
  public void onSweepBacklog(String table, int entities) {
    meters.onSweepBacklog(table, entities);
  }

  @Override
  public void onBuildProgress(String table, String index, double fraction) {
    meters.onBuildProgress(table, index, fraction);
  }

  @Override
  public void onRangesMoved(String table, String index, int ranges, long rowsCopied) {
    meters.onRangesMoved(table, index, ranges, rowsCopied);
  }

  @Override
  public void onOversizedPartition(String table, String index, long rows, long bytes) {
    meters.onOversizedPartition(table, index, rows, bytes);
  }

  @Override
  public void onBackgroundFailure(String table, Throwable failure) {
    meters.onBackgroundFailure(table, failure);
  }
}
