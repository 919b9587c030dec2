package io.widerow.examples.cities;

import org.jspecify.annotations.Nullable;

/** One line of a cities file. Only the id is required. */
public record City(
    long id,
    @Nullable String name,
    @Nullable String country,
    @Nullable String admin,
    @Nullable String kind,
    @Nullable Long population,
    @Nullable Location location) {

  /** In degrees. */
  public record Location(@Nullable Double lat, @Nullable Double lon) {}
}
