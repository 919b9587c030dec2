/**
 * Widerow in Spring Boot. With this module on the class path, the application's {@code CqlSession}
 * keeps the indexes, and Spring Data repositories answer from them.
 *
 * <p>Declare indexes with {@link io.widerow.spring.WiderowIndex} or {@link
 * io.widerow.spring.EntityIndexes}. {@code docs/spring.md} is the manual.
 */
package io.widerow.spring;
