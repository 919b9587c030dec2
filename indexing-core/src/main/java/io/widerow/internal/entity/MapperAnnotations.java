package io.widerow.internal.entity;

import io.widerow.error.SchemaException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The annotations of the driver's mapper on some elements, of which the first counts. They are read
 * by name, so that the library does not depend on the mapper.
 */
record MapperAnnotations(List<? extends AnnotatedElement> elements) {
  private static final String PACKAGE = "com.datastax.oss.driver.api.mapper.annotations.";

  boolean has(String annotation) {
    return find(annotation).isPresent();
  }

  <T> Optional<T> value(String annotation, String member, Class<T> type) {
    return find(annotation).map(found -> type.cast(read(found, member)));
  }

  private Optional<Annotation> find(String name) {
    return elements.stream()
        .flatMap(element -> Stream.of(element.getAnnotations()))
        .filter(annotation -> annotation.annotationType().getName().equals(PACKAGE + name))
        .findFirst();
  }

  private static Object read(Annotation annotation, String member) {
    try {
      return annotation.annotationType().getMethod(member).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new SchemaException("Cannot read " + member + " of " + annotation, e);
    }
  }
}
