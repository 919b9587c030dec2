package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** An index row for each word of a text, searched by whole words or as one types. */
final class Keywords {
  record Recipe(int id, String title) {}

  private Keywords() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE recipes (id int PRIMARY KEY, title text)");
    Index byWord = Index.named("by_word").on(words("title").ignoreAccents()).build();

    try (IndexedTable<Recipe> recipes =
        Widerow.on(session).table(keyspace, "recipes", Recipe.class).indexes(byWord).open()) {
      recipes.save(new Recipe(1, "Tomato soup"));
      recipes.save(new Recipe(2, "Soup of leek and potato"));
      recipes.save(new Recipe(3, "Crème brûlée"));
      recipes.save(new Recipe(4, "Sourdough, sour cherries"));

      out.println("soup: " + titles(recipes.find(where("title").hasWords("soup"))));
      out.println("potato SOUP: " + titles(recipes.find(where("title").hasWords("potato SOUP"))));
      out.println("creme: " + titles(recipes.find(where("title").hasWords("creme"))));
      // Recipe 4 has two such words, and is found once.
      out.println("sour...: " + titles(recipes.find(where("title").hasWordStartingWith("sour"))));
    }
  }

  private static List<String> titles(Find<Recipe> query) {
    return query.stream().map(Recipe::title).toList();
  }
}
