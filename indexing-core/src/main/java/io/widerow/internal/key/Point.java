package io.widerow.internal.key;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2Point;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place on a spherical Earth, in degrees. Its key is a tuple of its S2 leaf cell and its
 * coordinates, so places that are near each other mostly have keys that are, and a key is enough to
 * measure a distance exactly. {@link StrictMath} makes keys and distances the same on every JVM.
 */
public record Point(double latitude, double longitude) {
  public static final DataType KEY_TYPE =
      DataTypes.tupleOf(DataTypes.BIGINT, DataTypes.DOUBLE, DataTypes.DOUBLE);

  /** The mean radius. */
  public static final double EARTH_METRES = 6_371_008.8;

  // A thousand times what two ways to take a sine can differ by.
  private static final double ROUNDING = 1e-12;

  /** Null if that is no place. A longitude is taken modulo 360. */
  public static @Nullable Point of(double latitude, double longitude) {
    return Math.abs(latitude) <= 90 && Double.isFinite(longitude)
        ? new Point(latitude, Math.IEEEremainder(longitude, 360))
        : null;
  }

  /**
   * A float counts as the decimal that it prints as, so that it lies on an edge with that number.
   * The JDK's own printing has changed between versions, which would change keys.
   */
  public static double degrees(Number coordinate) {
    return coordinate instanceof Float single
        ? Double.parseDouble(NumberOutput.toString(single, /* useFastWriter= */ true))
        : coordinate.doubleValue();
  }

  /** Reads a key that is not that of null. */
  public static Point read(KeyReader in) {
    in.descending(false);
    in.next();
    KeyEncoding.decode(DataTypes.BIGINT, in, false);
    return new Point(readDouble(in), readDouble(in));
  }

  private static double readDouble(KeyReader in) {
    ByteBuffer value = requireNonNull(KeyEncoding.decode(DataTypes.DOUBLE, in, false));
    return value.getDouble(value.position());
  }

  public Bytes key() {
    return encode(
        signed(S2CellId.fromPoint(vector())),
        Double.doubleToLongBits(latitude),
        Double.doubleToLongBits(longitude));
  }

  /** What the keys of the points in a leaf cell start with. */
  public static Bytes prefixOf(S2CellId leaf) {
    Bytes tuple = encode(signed(leaf));
    return tuple.slice(0, tuple.length() - 1);
  }

  /** Cell ids are in unsigned order, and a bigint in signed order. */
  private static long signed(S2CellId cell) {
    return cell.id() ^ Long.MIN_VALUE;
  }

  private static Bytes encode(long... fields) {
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (long field : fields) {
      values.add(ByteBuffer.wrap(Longs.toByteArray(field)));
    }
    return KeyEncoding.encode(KEY_TYPE, Serialized.joinFields(values), false);
  }

  public S2Point vector() {
    double north = Math.toRadians(latitude);
    double east = Math.toRadians(longitude);
    double radius = StrictMath.cos(north);
    return new S2Point(
        radius * StrictMath.cos(east), radius * StrictMath.sin(east), StrictMath.sin(north));
  }

  /** The great-circle distance, by the haversine formula. */
  public double metresTo(Point other) {
    double north = sineOfHalf(other.latitude - latitude);
    double east = sineOfHalf(Math.IEEEremainder(other.longitude - longitude, 360));
    double haversine = north * north + east * east * (cosine(latitude) * cosine(other.latitude));
    return 2 * EARTH_METRES * StrictMath.asin(Math.sqrt(Math.min(1, haversine)));
  }

  /**
   * Whether {@link #metresTo} is at most {@code metres}. The fast sine decides all but the edge.
   */
  public boolean isWithin(double metres, Point other) {
    double north = Math.sin(Math.toRadians(other.latitude - latitude) / 2);
    double east = Math.sin(Math.toRadians(other.longitude - longitude) / 2);
    double cosines =
        Math.sin(Math.toRadians(90 - Math.abs(latitude)))
            * Math.sin(Math.toRadians(90 - Math.abs(other.latitude)));
    double excess =
        Math.sqrt(north * north + east * east * cosines)
            - Math.sin(Math.min(Math.PI, metres / EARTH_METRES) / 2);
    return Math.abs(excess) > ROUNDING ? excess < 0 : metresTo(other) <= metres;
  }

  private static double sineOfHalf(double degrees) {
    return StrictMath.sin(Math.toRadians(degrees) / 2);
  }

  /** Exactly zero at a pole, so that its longitude makes no difference. */
  private static double cosine(double latitude) {
    return StrictMath.sin(Math.toRadians(90 - Math.abs(latitude)));
  }
}
