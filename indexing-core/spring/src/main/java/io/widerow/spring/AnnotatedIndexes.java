package io.widerow.spring;

import static com.google.common.base.Preconditions.checkArgument;

import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.data.core.PropertyReferenceException;

/** Turns {@link WiderowIndex} annotations into definitions. */
final class AnnotatedIndexes {
  private AnnotatedIndexes() {}

  /** Those of the class and of its supertypes. */
  static List<WiderowIndex> on(Class<?> type) {
    return MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY).stream(WiderowIndex.class)
        .map(MergedAnnotation::synthesize)
        .toList();
  }

  static List<Index> of(EntityColumns columns) {
    Class<?> type = columns.entity().getType();
    List<Index> indexes = new ArrayList<>();
    for (WiderowIndex annotation : on(type)) {
      try {
        indexes.add(index(annotation, columns));
      } catch (IllegalArgumentException | PropertyReferenceException e) {
        throw new IllegalArgumentException(
            "@WiderowIndex %s of %s: %s"
                .formatted(annotation.name(), type.getName(), e.getMessage()),
            e);
      }
    }
    return indexes;
  }

  private static Index index(WiderowIndex annotation, EntityColumns columns) {
    checkArgument(
        annotation.partitionBy().length + annotation.orderBy().length > 0,
        "Give its key parts in partitionBy or orderBy");
    Index.Builder index =
        Index.named(annotation.name())
            .partitionBy(parts(annotation.partitionBy(), columns))
            .orderBy(parts(annotation.orderBy(), columns));
    if (annotation.coveringAll()) {
      checkArgument(annotation.covering().length == 0, "Give covering or coveringAll, not both");
      index.coveringAll();
    } else if (annotation.covering().length > 0) {
      index.covering(
          Stream.of(annotation.covering())
              .flatMap(property -> columns.pathsOf(property).stream())
              .toArray(String[]::new));
    }
    return (annotation.unique() ? index.unique() : index).build();
  }

  private static KeyPart[] parts(String[] texts, EntityColumns columns) {
    return Stream.of(texts).map(text -> part(text, columns)).toArray(KeyPart[]::new);
  }

  private static KeyPart part(String text, EntityColumns columns) {
    KeyPart named = KeyPart.parse(text);
    String longitude = named.property();
    return new KeyPart(
        columns.pathOf(named.path()),
        named.selector(),
        named.ignoresCase(),
        named.ignoresAccents(),
        named.isDescending(),
        longitude == null ? null : columns.pathOf(longitude));
  }
}
