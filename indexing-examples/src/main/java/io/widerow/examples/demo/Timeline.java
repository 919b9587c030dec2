package io.widerow.examples.demo;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.index.Layout;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * Events in the order of their time UUIDs, in a partition for each day so that none grows for ever.
 */
final class Timeline {
  private Timeline() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    WideRows<UUID, String> parcels =
        Widerow.on(session)
            .wideRows(keyspace, "parcel_events")
            .layout(Layout.bucketedByTime(Duration.ofDays(1)))
            .openTimelines(String.class);

    // For an event that happens now, use Uuids.timeBased().
    parcels.add("parcel-7", at("2025-05-01T09:00:00Z"), "ordered");
    parcels.add("parcel-7", at("2025-05-01T16:30:00Z"), "packed");
    parcels.add("parcel-7", at("2025-05-02T07:15:00Z"), "shipped");
    parcels.add("parcel-7", at("2025-05-06T11:00:00Z"), "delivered");

    var newestFirst = parcels.slice("parcel-7").reversed();
    var page = newestFirst.page(3, null);
    out.println("Newest: " + events(page.items()));
    out.println("Older: " + events(newestFirst.page(3, page.cursor()).items()));

    var sinceNoon =
        parcels.slice("parcel-7", at("2025-05-01T12:00:00Z"), at("2025-05-03T00:00:00Z"));
    out.println("From noon of 1 May to the end of 2 May: " + events(sinceNoon.list()));
  }

  private static UUID at(String time) {
    return Uuids.startOf(Instant.parse(time).toEpochMilli());
  }

  private static List<String> events(List<WideRows.Entry<UUID, String>> entries) {
    return entries.stream().map(WideRows.Entry::value).toList();
  }
}
