package io.widerow.internal.index;

import com.google.common.geometry.S1Angle;
import com.google.common.geometry.S2Cap;
import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2LatLng;
import com.google.common.geometry.S2LatLngRect;
import com.google.common.geometry.S2Region;
import com.google.common.geometry.S2RegionCoverer;
import com.google.common.geometry.S2RegionIntersection;
import com.google.common.hash.Hasher;
import com.google.common.primitives.UnsignedLong;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.Point;
import io.widerow.query.Operator;
import java.util.ArrayList;
import java.util.List;

/** The places that a condition on a point accepts, and the S2 cells that hold them. */
public sealed interface Area {
  /** More cells fit an area more closely, but each may cost a request. */
  int CELLS = 6;

  /** With this, a circle takes about 2.2 requests instead of 3.5, and a quarter more rows. */
  double GAP_SHARE = 0.5;

  /** Cells reach a metre further than they need to, which is more than any rounding error. */
  double MARGIN_METRES = 1;

  boolean contains(Point point);

  /** Ranges of keys that hold every point of the area, and some others. */
  List<Span> spans();

  /** Feeds in the numbers that define it. */
  void identify(Hasher hasher);

  private static Hasher put(Hasher hasher, Point point) {
    return hasher.putDouble(point.latitude()).putDouble(point.longitude());
  }

  /** The area of a condition, with its numbers checked. */
  static Area of(Operator operator, double[] numbers) {
    Point first = checked(numbers[0], numbers[1]);
    if (operator == Operator.NEAREST_TO) {
      return new Everywhere(first);
    } else if (operator == Operator.WITHIN) {
      require(numbers[2] >= 0, "A radius must be zero or more metres");
      return new Circle(first, numbers[2]);
    }
    Point second = checked(numbers[2], numbers[3]);
    require(first.latitude() <= second.latitude(), "A box's south edge is north of its north edge");
    return new Box(first, second);
  }

  private static Point checked(double latitude, double longitude) {
    require(
        Math.abs(latitude) <= 90, "A latitude is from -90 to 90, and comes before the longitude");
    require(Math.abs(longitude) <= 180, "A longitude is from -180 to 180");
    return new Point(latitude, longitude);
  }

  private static void require(boolean holds, String reason) {
    if (!holds) {
      throw new InvalidInputException(reason);
    }
  }

  /** Ranges of keys that hold every point whose distance is between two limits. */
  static List<Span> ring(Point centre, double innerMetres, double outerMetres) {
    S2Cap outer = cap(centre, outerMetres + MARGIN_METRES);
    if (innerMetres <= MARGIN_METRES) {
      return cover(outer, CELLS, GAP_SHARE);
    }
    S2Cap outside = cap(centre, innerMetres - MARGIN_METRES).complement();
    // With few cells, those of a ring would fill its hole as well.
    return cover(new S2RegionIntersection(List.of(outer, outside)), 4 * CELLS, 0);
  }

  private static S2Cap cap(Point centre, double metres) {
    double angle = metres / Point.EARTH_METRES;
    return angle >= Math.PI
        ? S2Cap.full()
        : S2Cap.fromAxisAngle(centre.vector(), S1Angle.radians(angle));
  }

  /**
   * Cells that are close together on the curve make one range, since a request costs as much as
   * dozens of rows. A gap is read too if it is at most {@code gapShare} of what the cells cover.
   */
  private static List<Span> cover(S2Region region, int maxCells, double gapShare) {
    List<S2CellId> cells =
        S2RegionCoverer.builder().setMaxCells(maxCells).build().getCovering(region).cellIds();
    double maxGap = gapShare * cells.stream().mapToDouble(cell -> 2.0 * cell.lowestOnBit()).sum();
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      S2CellId first = cells.get(i).rangeMin();
      while (i + 1 < cells.size() && gap(cells.get(i), cells.get(i + 1)) <= maxGap) {
        i++;
      }
      spans.add(
          Span.between(
              Span.Cut.before(Point.prefixOf(first)),
              Span.Cut.after(Point.prefixOf(cells.get(i).rangeMax()))));
    }
    return spans;
  }

  private static double gap(S2CellId cell, S2CellId later) {
    return UnsignedLong.fromLongBits(later.rangeMin().id() - cell.rangeMax().next().id())
        .doubleValue();
  }

  /** All places, to be given in order of distance from {@code origin}. */
  record Everywhere(Point origin) implements Area {
    @Override
    public void identify(Hasher hasher) {
      put(hasher, origin);
    }

    @Override
    public boolean contains(Point point) {
      return true;
    }

    @Override
    public List<Span> spans() {
      return List.of(
          Span.between(Span.Cut.after(KeyEncoding.nullKey()), Span.Cut.after(Bytes.EMPTY)));
    }
  }

  /** The places up to a distance from a centre. */
  record Circle(Point centre, double metres) implements Area {
    @Override
    public void identify(Hasher hasher) {
      put(hasher, centre).putDouble(metres);
    }

    @Override
    public boolean contains(Point point) {
      return centre.isWithin(metres, point);
    }

    @Override
    public List<Span> spans() {
      return ring(centre, 0, metres);
    }
  }

  /** The places between two parallels, from one meridian eastwards to another. */
  record Box(Point southWest, Point northEast) implements Area {
    @Override
    public void identify(Hasher hasher) {
      put(put(hasher, southWest), northEast);
    }

    @Override
    public boolean contains(Point point) {
      double latitude = point.latitude();
      double longitude = point.longitude();
      // A pole lies on every meridian, and the date line has two longitudes.
      return latitude >= southWest.latitude()
          && latitude <= northEast.latitude()
          && (Math.abs(latitude) == 90
              || crosses(longitude)
              || (Math.abs(longitude) == 180 && crosses(-longitude)));
    }

    private boolean crosses(double meridian) {
      double west = southWest.longitude();
      double east = northEast.longitude();
      return west <= east
          ? meridian >= west && meridian <= east
          : meridian >= west || meridian <= east;
    }

    @Override
    public List<Span> spans() {
      S2LatLng from = S2LatLng.fromDegrees(southWest.latitude(), southWest.longitude());
      S2LatLng to = S2LatLng.fromDegrees(northEast.latitude(), northEast.longitude());
      // S2 reads the interval from 180 to -180 as empty, but here it is the date line.
      boolean isDateLine = southWest.longitude() - northEast.longitude() == 360;
      S2LatLngRect box =
          new S2LatLngRect(from, isDateLine ? S2LatLng.fromDegrees(northEast.latitude(), 180) : to);
      double margin = MARGIN_METRES / Point.EARTH_METRES;
      return cover(
          box.expanded(S2LatLng.fromRadians(margin, margin)).polarClosure(), CELLS, GAP_SHARE);
    }
  }
}
