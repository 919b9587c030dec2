package io.widerow.internal.entity;

/** Keeps a {@link Mapping} in step with a table whose columns and types change. */
public final class LiveMapping<T> {
  private volatile Mapping<T> latest;

  public LiveMapping(Mapping<T> first) {
    latest = first;
  }

  /** Throws if the entity type needs a column or field that {@code shape} lacks. */
  public Mapping<T> on(TableShape shape) {
    Mapping<T> known = latest;
    if (!known.shape().equals(shape)) {
      known = known.on(shape);
      latest = known;
    }
    return known;
  }

  /** As {@link Mapping#callsApplication}, which no shape changes. */
  public boolean callsApplication() {
    return latest.callsApplication();
  }
}
