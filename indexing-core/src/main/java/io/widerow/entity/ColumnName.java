package io.widerow.entity;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the column or UDT field of a record component or a property whose own name does not match
 * it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface ColumnName {
  /**
   * Gives the name, which is matched as a property's own would be.
   *
   * @return the name of the column or field, without quotes
   */
  String value();
}
