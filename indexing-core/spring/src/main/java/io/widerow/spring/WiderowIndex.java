package io.widerow.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares an index of a {@code @Table} class. A mistake in it stops the application at start-up.
 *
 * <pre>{@code
 * @Table("orders")
 * @WiderowIndex(name = "by_status", partitionBy = "status", orderBy = "placed:desc")
 * record Order(@Id UUID id, Status status, Instant placed) {}
 * }</pre>
 *
 * <p>A key part is a property path, such as {@code address.city}, and any of the modifiers {@code
 * :desc}, {@code :ignore-case}, {@code :ignore-accents}, {@code :elements}, {@code :keys}, {@code
 * :entries}, {@code :words} and {@code :substrings}. A place is {@code latitude:point=longitude}.
 * For a layout or a condition, declare an {@link EntityIndexes} bean.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(WiderowIndex.List.class)
public @interface WiderowIndex {
  /** {@return the index's name: a letter and up to 63 more letters, digits or underscores} */
  String name();

  /** {@return the leading key parts, which every query must fix} */
  String[] partitionBy() default {};

  /** {@return the other key parts, which give the order and serve ranges} */
  String[] orderBy() default {};

  /** {@return the properties that index rows carry, so that projections read no entity} */
  String[] covering() default {};

  /** {@return whether index rows carry every column} */
  boolean coveringAll() default false;

  /** {@return whether a write that would give a second entity the same key is refused} */
  boolean unique() default false;

  /** Holds the annotations of a class that has several. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  @interface List {
    /** {@return the indexes} */
    WiderowIndex[] value();
  }
}
