package io.widerow.it.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.uuid.Uuids;
import com.google.common.collect.Lists;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.collection.WideRowsBuilder;
import io.widerow.error.SchemaException;
import io.widerow.index.Layout;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Pages;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WideRowsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final AtomicInteger TABLES = new AtomicInteger();
  private static final long HOUR = Duration.ofHours(1).toMillis();

  record Name(String last, int id) {}

  private static WideRowsBuilder newTable() {
    return table("rows" + TABLES.incrementAndGet());
  }

  private static WideRowsBuilder table(String name) {
    return Widerow.on(keyspace.session()).wideRows(keyspace.name(), name);
  }

  private static <M, V> List<M> members(Find<WideRows.Entry<M, V>> slice) {
    return Lists.transform(slice.list(), WideRows.Entry::member);
  }

  static Stream<Layout> timelineLayouts() {
    Layout hourly = Layout.bucketedByTime(Duration.ofHours(1));
    return Stream.of(Layout.byValue(), Layout.byValue().sharded(4), hourly, hourly.sharded(3));
  }

  @ParameterizedTest
  @MethodSource("timelineLayouts")
  void slicesOfATimelineEqualThoseOfASortedMap(Layout layout) {
    WideRows<UUID, Integer> timelines = newTable().layout(layout).openTimelines(Integer.class);
    Random random = new Random(7);
    long start = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    TreeMap<Long, WideRows.Entry<UUID, Integer>> model = new TreeMap<>();
    for (int i = 0; i < 300; i++) {
      long time = start + random.nextLong(200 * HOUR);
      model.put(time, new WideRows.Entry<>(Uuids.endOf(time), i));
      timelines.add("feed", Uuids.endOf(time), i);
      timelines.add("feed2", Uuids.endOf(time + 1), -i);
      if (i % 5 == 4) {
        timelines.remove("feed", model.remove(model.ceilingKey(time - HOUR)).member());
      }
    }
    assertThat(timelines.slice("feed").list()).containsExactlyElementsOf(model.values());
    for (int i = 0; i < 12; i++) {
      long from = start + random.nextLong(200 * HOUR);
      long to = from + random.nextLong(100 * HOUR);
      Find<WideRows.Entry<UUID, Integer>> slice =
          timelines.slice("feed", Uuids.startOf(from), Uuids.startOf(to));
      List<WideRows.Entry<UUID, Integer>> expected = List.copyOf(model.subMap(from, to).values());
      assertThat(Pages.all(slice, 1 + random.nextInt(20))).isEqualTo(expected);
      assertThat(Pages.all(slice.reversed(), 1 + random.nextInt(20)))
          .isEqualTo(Lists.reverse(expected));
    }
  }

  @Test
  void aGroupAddsRemovesAndTellsItsMembersInOneRequestEach() {
    WideRows<String, Void> groups =
        newTable().layout(Layout.byValue().sharded(8)).openGroups(String.class);
    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () -> {
                  groups.add("sales", "e2");
                  groups.add("sales", "e1");
                  groups.add("legal", "e3");
                  groups.remove("sales", "e2");
                  assertThat(groups.contains("sales", "e1")).isTrue();
                  assertThat(groups.contains("sales", "e2")).isFalse();
                });
    assertThat(sent).hasSize(6);
    groups.add("sales", "e2");
    assertThat(members(groups.slice("sales"))).containsExactly("e1", "e2");
    assertThat(groups.slice("nobody").count()).isZero();
  }

  @Test
  void aRecordIsACompositeColumn() {
    WideRows<Name, Void> groups = newTable().openGroups(Name.class);
    List.of(new Name("b", 2), new Name("a", 10), new Name("b", -1))
        .forEach(name -> groups.add("all", name));
    assertThat(members(groups.slice("all")))
        .containsExactly(new Name("a", 10), new Name("b", -1), new Name("b", 2));
  }

  @Test
  void aMemberWithATtlGoes() {
    WideRows<String, Void> groups = newTable().openGroups(String.class);
    groups.withTtl(Duration.ofSeconds(1)).add("online", "brief");
    groups.add("online", "lasting");
    Eventually.holds("the member expires", () -> !groups.contains("online", "brief"));
    assertThat(members(groups.slice("online"))).containsExactly("lasting");
  }

  @Test
  void anotherLayoutOrTypeIsRefused() {
    table("kept").openGroups(String.class).add("row", "member");
    assertThatThrownBy(
            () -> table("kept").layout(Layout.byValue().sharded(2)).openGroups(String.class))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("shards");
    assertThatThrownBy(() -> table("kept").openGroups(Integer.class))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("member=int");
    assertThat(table("kept").openGroups(String.class).contains("row", "member")).isTrue();
  }

  @Test
  void aTableOfTheUsersWithThatNameIsLeftAlone() {
    keyspace.ddl("CREATE TABLE taken (id int PRIMARY KEY)");
    assertThatThrownBy(() -> table("taken").openGroups(String.class))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("in the way");
  }
}
