package io.widerow.spring;

import static io.widerow.query.Condition.where;

import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Expression.Selector;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.geo.Box;
import org.springframework.data.geo.Circle;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Metrics;
import org.springframework.data.geo.Point;

/** Turns Spring Data's shapes, whose x is the longitude and y the latitude, into conditions. */
final class Places {
  private Places() {}

  /** Finds the indexed point whose latitude is one of {@code paths}, or a field within one. */
  static KeyPart pointIn(String property, List<String> paths, List<KeyPart> indexed) {
    List<KeyPart> points =
        indexed.stream()
            .filter(part -> part.selector() == Selector.POINT)
            .filter(part -> paths.stream().anyMatch(p -> (part.path() + ".").startsWith(p + ".")))
            .toList();
    if (points.size() != 1) {
      throw new NoIndexException(
          points.isEmpty()
              ? "No index has a point in %s; declare one with a part such as \"latitude:point=longitude\""
                  .formatted(property)
              : "%s holds several indexed points, %s; name the latitude of one"
                  .formatted(property, points));
    }
    return points.get(0);
  }

  static Condition near(KeyPart point, Object centre, @Nullable Distance most) {
    if (!(centre instanceof Point at)) {
      throw new InvalidInputException("Near takes a Point, not a " + centre.getClass().getName());
    }
    Condition nearest = where(point).nearestTo(at.getY(), at.getX());
    return most == null
        ? nearest
        : nearest.and(where(point).within(at.getY(), at.getX(), metres(most)));
  }

  static Condition within(KeyPart point, Object shape) {
    if (shape instanceof Circle circle) {
      Point centre = circle.getCenter();
      return where(point).within(centre.getY(), centre.getX(), metres(circle.getRadius()));
    } else if (shape instanceof Box box) {
      Point southWest = box.getFirst();
      Point northEast = box.getSecond();
      return where(point)
          .withinBox(southWest.getY(), southWest.getX(), northEast.getY(), northEast.getX());
    }
    throw new InvalidInputException(
        "Within takes a Circle or a Box, not a " + shape.getClass().getName());
  }

  private static double metres(Distance distance) {
    if (Metrics.NEUTRAL.equals(distance.getMetric())) {
      throw new InvalidInputException("A distance needs a unit, such as Metrics.KILOMETERS");
    }
    return distance.in(Metrics.KILOMETERS).getValue() * 1000;
  }
}
