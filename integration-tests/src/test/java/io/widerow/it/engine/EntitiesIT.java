package io.widerow.it.engine;

import static io.widerow.index.KeyPart.elements;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.entity.ColumnName;
import io.widerow.entity.EntityMapper;
import io.widerow.entity.EntityRow;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Records, mappers, rows, maps and JSON trees, on tables with awkward names and types. */
class EntitiesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  enum Role {
    ADMIN,
    GUEST
  }

  record Place(String street, @ColumnName("Zip Code") int zip, Set<Role> access) {}

  record Pair(int left, String right) {}

  record Member(
      String teamName,
      UUID id,
      @ColumnName("select") Role role,
      @ColumnName("it's \"odd\"") Optional<String> nickname,
      String motto,
      Place home,
      List<Place> visited,
      Map<Integer, Instant> seen,
      Map<Pair, BigDecimal> owed,
      Pair pair,
      LocalDate born,
      long points) {}

  private static final Place HOME = new Place("High St", 7, Set.of(Role.GUEST, Role.ADMIN));
  private static final Member ANA =
      new Member(
          "red'; DROP",
          new UUID(1, 2),
          Role.ADMIN,
          Optional.of("Aninha"),
          "onwards",
          HOME,
          List.of(HOME, new Place(null, 0, Set.of())),
          Map.of(2, Instant.EPOCH, 1, Instant.ofEpochMilli(-5)),
          Map.of(new Pair(2, "b"), new BigDecimal("1.50")),
          new Pair(1, "a"),
          LocalDate.of(1990, 2, 3),
          Long.MAX_VALUE);

  @Test
  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  void anEntityIsTheSameAsARecordARowAMapAndJson() throws IOException {
    keyspace.ddl("CREATE TYPE place (street text, \"Zip Code\" int, access frozen<set<text>>)");
    tables.create(
        """
        team_name text, "Id" uuid, "select" text, "it's ""odd""\" text, motto text STATIC, home place,
        visited list<frozen<place>>, seen map<int, timestamp>, owed map<frozen<tuple<int, text>>, decimal>,
        pair tuple<int, text>, born date, points bigint, PRIMARY KEY (team_name, "Id")""");
    IndexedTable<Member> members =
        tables.open(
            Member.class,
            Index.named("by_role").on("select", "it's \"odd\"").coveringAll().dynamic().build(),
            Index.named("by_zip").on("home.Zip Code").dynamic().build(),
            Index.named("by_visit").on(elements("visited")).dynamic().build());
    members.save(ANA);
    Object[] key = {ANA.teamName(), ANA.id()};
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class);
    IndexedTable<Map<String, Object>> maps =
        tables.open((Class<Map<String, Object>>) (Class<?>) Map.class);
    IndexedTable<JsonNode> trees = tables.open(JsonNode.class);
    EntityRow row = rows.get(key).orElseThrow();
    Map<String, Object> map = maps.get(key).orElseThrow();
    JsonNode json =
        new ObjectMapper()
            .enable(
                com.fasterxml.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(
                com.fasterxml.jackson.databind.cfg.JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES,
                false)
            .readTree(trees.get(key).orElseThrow().toString());

    assertThat(row.get("home", Place.class)).isEqualTo(HOME);
    assertThat(json.at("/home/Zip Code").asInt()).isEqualTo(7);
    for (Runnable save :
        List.<Runnable>of(() -> rows.save(row), () -> maps.save(map), () -> trees.save(json))) {
      members.flush();
      members.deletePartition(ANA.teamName());
      members.flush();
      save.run();
      assertThat(members.find(where("select").is(Role.ADMIN)).list()).containsExactly(ANA);
      assertThat(members.find(where("home.Zip Code").is(7)).list()).containsExactly(ANA);
      assertThat(members.find(where("visited").contains(HOME)).first()).contains(ANA);
      List.of(rows, maps, trees).forEach(IndexedTable::flush);
    }
    members.update(key).set("motto", "upwards").execute();
    assertThat(members.find(where("select").is("ADMIN")).list())
        .map(Member::motto)
        .containsExactly("upwards");
  }

  @Test
  void aMapperWritesOnlyTheColumnsThatItGives() {
    IndexedTable<User> users = tables.users(User.COVERING);
    users.save(User.in(1, "Oslo"));
    users.flush();
    EntityMapper<StringBuilder> cityOfOne =
        new EntityMapper<>() {
          @Override
          public Map<String, ?> toColumns(StringBuilder city) {
            return Map.of("id", 1, "city", city.toString());
          }

          @Override
          public StringBuilder fromRow(EntityRow row) {
            return new StringBuilder(row.get("city", String.class));
          }
        };
    IndexedTable<StringBuilder> cities =
        tables.open(
            Widerow.on(keyspace.session()).table(keyspace.name(), tables.name(), cityOfOne));

    cities.save(new StringBuilder("Rome"));

    record Name(String name) {}
    record Misspelt(int id, String nmae) {}
    assertThat(cities.get(1).orElseThrow()).hasToString("Rome");
    assertThat(users.find(where("city").is("Rome")).select(Name.class).map(Name::name).list())
        .containsExactly("user 1");
    assertThatThrownBy(() -> tables.open(Misspelt.class))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("Misspelt.nmae");
    assertThatThrownBy(() -> tables.open(StringBuilder.class)).hasMessageContaining("EntityMapper");
  }

  @Test
  void saveAllHoldsABoundedNumberOfEntitiesAndTheLaterOfTwoWins() {
    AtomicInteger answered = new AtomicInteger();
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onOperation(
              String table, Operation operation, long nanos, boolean succeeded) {
            answered.incrementAndGet();
          }
        };
    IndexedTable<User> users = tables.users(Options.builder().listener(listener), User.BY_CITY);
    AtomicInteger mostHeld = new AtomicInteger();

    long saved =
        users.saveAll(
            IntStream.range(0, 3000)
                .peek(i -> mostHeld.accumulateAndGet(i - answered.get(), Math::max))
                .mapToObj(i -> new User(i % 100, null, "city " + i % 3, i)));

    assertThat(saved).isEqualTo(3000);
    assertThat(mostHeld).hasValueBetween(1, 600);
    assertThat(users.find(where("city").in("city 0", "city 1", "city 2")).list())
        .hasSize(100)
        .allMatch(user -> user.age() == 2900 + user.id());
  }
}
