package io.widerow.internal.catalog;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.BaseEncoding;
import io.widerow.error.SchemaException;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.ConsistencyLevels;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.key.CursorKeys;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog stores about a table as a whole. Clients of format 1 refuse a catalog that has
 * this line, so writing it stops them within their lease.
 *
 * @param cursorSecret in hexadecimal
 * @param formerCursorSecret that of read-only clients before the upgrade, if the table came from
 *     format 1
 * @param fence a revision that clients with an older view cannot work beside, until someone has
 *     waited out their leases; then 0
 * @param maxViewMillis how long a read-only client, which holds no lease, may rely on its view
 * @param ranges the state of each index that has ever been moved, by its id
 */
record CatalogHeader(
    ConsistencyLevels levels,
    String cursorSecret,
    @Nullable String formerCursorSecret,
    long fence,
    long maxViewMillis,
    Map<Long, RangeState> ranges) {
  static final long ID = Long.MAX_VALUE;
  static final long MAX_VIEW_MILLIS = 10_000;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final BaseEncoding HEX = BaseEncoding.base16();

  static CatalogHeader create(
      ConsistencyLevels levels, byte @Nullable [] formerSecret, Duration lease) {
    return new CatalogHeader(
        levels,
        HEX.encode(CursorKeys.randomSecret()),
        formerSecret == null ? null : HEX.encode(formerSecret),
        0,
        Math.min(lease.toMillis(), MAX_VIEW_MILLIS),
        Map.of());
  }

  CatalogHeader withLevels(ConsistencyLevels other) {
    return new CatalogHeader(other, cursorSecret, formerCursorSecret, fence, maxViewMillis, ranges);
  }

  CatalogHeader withFence(long revision) {
    return new CatalogHeader(
        levels, cursorSecret, formerCursorSecret, revision, maxViewMillis, ranges);
  }

  CatalogHeader withRanges(Map<Long, RangeState> states) {
    return new CatalogHeader(
        levels, cursorSecret, formerCursorSecret, fence, maxViewMillis, states);
  }

  CursorKeys cursorKeys() {
    return CursorKeys.of(
        HEX.decode(cursorSecret),
        formerCursorSecret == null ? null : HEX.decode(formerCursorSecret));
  }

  CatalogTable.Line toLine() {
    return new CatalogTable.Line(
        ID, "(header)", null, null, CatalogStore.FORMAT, JSON.valueToTree(this).toString());
  }

  static CatalogHeader of(CatalogTable.Line line) {
    try {
      return JSON.readValue(line.details(), CatalogHeader.class);
    } catch (IOException e) {
      // Jackson's message would quote the secrets.
      throw new SchemaException(
          "The catalog's header is damaged, and only it says where the indexes keep their rows. Delete the table's rows from widerow_catalog, drop its index tables and add the indexes again");
    }
  }

  /** Leaves out the secrets. */
  @Override
  public String toString() {
    return levels.toString();
  }
}
