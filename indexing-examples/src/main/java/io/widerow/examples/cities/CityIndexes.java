package io.widerow.examples.cities;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.query.Find;
import java.util.List;

/** The table of places, its five indexes and the six questions that they answer. */
public final class CityIndexes {
  /** What an answer shows of a place. The covering index holds all of it. */
  public record Place(long id, String name, Long population) {}

  /** A query, under the name that {@code --json} gives it. */
  public record Question(String name, String description, Find<Place> query) {}

  private static final KeyPart PLACE = KeyPart.point("location.lat", "location.lon");

  private CityIndexes() {}

  /** Creates the table in {@code keyspace}, which must be the session's own. */
  public static IndexedTable<City> create(CqlSession session, String keyspace) {
    session.execute("CREATE TYPE location (lat double, lon double)");
    session.execute(
        "CREATE TABLE cities (id bigint PRIMARY KEY, name text, country text, admin text,"
            + " kind text, population bigint, location frozen<location>)");
    return Widerow.on(session)
        .table(keyspace, "cities", City.class)
        .indexes(
            Index.named("by_name").on("name").build(),
            Index.named("by_population").on("population").build(),
            Index.named("by_latitude").on("location.lat").build(),
            Index.named("by_place").on(PLACE).build(),
            Index.named("largest")
                .partitionBy("country")
                .orderBy(desc("population"))
                .covering("name")
                .build())
        .open();
  }

  public static List<Question> questions(IndexedTable<City> cities) {
    return List.of(
        question("equal", "name is \"Springfield\"", cities.find(where("name").is("Springfield"))),
        question(
            "prefix", "name starts with \"São \"", cities.find(where("name").startsWith("São "))),
        question(
            "population",
            "population from 1,000,000 to below 2,000,000",
            cities.find(where("population").between(1_000_000, 2_000_000))),
        question(
            "latitude",
            "latitude from -1 to below 1",
            cities.find(where("location.lat").between(-1.0, 1.0))),
        question(
            "largest",
            "the ten most populous places of country \"BR\"",
            cities
                .find(where("country").is("BR").and(where("population").isNotNull()))
                .orderBy(desc("population"))
                .limit(10)),
        question(
            "nearest",
            "the ten places nearest to latitude -23.5475, longitude -46.63611",
            cities.find(where(PLACE).nearestTo(-23.5475, -46.63611)).limit(10)));
  }

  private static Question question(String name, String description, Find<City> query) {
    return new Question(name, description, query.select(Place.class));
  }
}
