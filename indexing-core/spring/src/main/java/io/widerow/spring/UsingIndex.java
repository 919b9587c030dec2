package io.widerow.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the index that answers a derived repository method, instead of leaving the choice to the
 * planner. A call that this index cannot serve throws {@code InvalidDataAccessApiUsageException},
 * and is not passed to Spring Data.
 *
 * <pre>{@code
 * @UsingIndex("by_status")
 * List<Order> findByStatusAndStore(Status status, int store);
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface UsingIndex {
  /** {@return the name of an index of the repository's entity} */
  String value();
}
