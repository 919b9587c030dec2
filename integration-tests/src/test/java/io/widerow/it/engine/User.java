package io.widerow.it.engine;

import io.widerow.index.Index;
import io.widerow.query.Find;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The entity of most tests. */
record User(int id, String name, String city, Integer age) {
  static final String COLUMNS = "id int PRIMARY KEY, name text, city text, age int, note text";

  static final Index BY_NAME = Index.named("by_name").on("name").dynamic().build();
  static final Index BY_CITY = Index.named("by_city").partitionBy("city").dynamic().build();
  static final Index BY_CITY_AGE =
      Index.named("by_city_age").partitionBy("city").orderBy("age").dynamic().build();
  static final Index COVERING =
      Index.named("covering").partitionBy("city").orderBy("age").covering("name").dynamic().build();

  static User in(int id, String city) {
    return new User(id, "user " + id, city, 30);
  }

  static Stream<User> many(int count, String city) {
    return IntStream.range(0, count).mapToObj(id -> in(id, city));
  }

  static List<Integer> ids(Find<User> find) {
    return find.stream().map(User::id).toList();
  }
}
