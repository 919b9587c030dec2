package io.widerow.it.engine;

import static io.widerow.index.KeyPart.text;
import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.IndexedTable;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Case folding, normalisation and word breaks, as a user of an index meets them. */
class TextIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Index LOGIN =
      Index.named("login").partitionBy(text("body").ignoreCase()).unique().build();

  record Note(int id, String body) {}

  @Test
  void ignoringCaseKeepsDifferentLettersApart() {
    IndexedTable<Note> logins = open(LOGIN);
    logins.save(new Note(1, "mike@gmail.com"));
    logins.save(new Note(2, "a@strasse.de"));

    assertThat(ids(logins, where("body").is("mike@gmaıl.com"))).isEmpty();
    logins.save(new Note(3, "a@straße.de"));
    assertThat(ids(logins, where("body").is("A@STRASSE.DE"))).containsExactly(2);
    assertThat(ids(logins, where("body").is("A@STRAẞE.DE"))).containsExactly(3);
  }

  @Test
  void upgradeRebuildsAnIndexThatAnOlderIcuAddedAfterTheTableWasOpened() {
    IndexedTable<Note> logins =
        open(Index.named("folded").on(text("body").ignoreCase()).dynamic().build());
    logins.save(new Note(1, "Ana"));
    String entry = " WHERE table_name = '" + tables.name() + "'";
    for (Row row :
        keyspace.session().execute("SELECT index_id, details FROM widerow_catalog" + entry)) {
      keyspace
          .session()
          .execute(
              "UPDATE widerow_catalog SET details = ?" + entry + " AND index_id = ?",
              row.getString(1).replaceFirst("\"unicode\":\\d+", "\"unicode\":1"),
              row.getLong(0));
    }

    assertThat(logins.maintenance().upgrade().entities()).isOne();

    assertThat(ids(logins, where("body").is("ANA"))).containsExactly(1);
  }

  @Test
  void aLoginIsTakenWhetherItIsComposedOrDecomposed() {
    IndexedTable<Note> logins = open(LOGIN);
    logins.save(new Note(1, "renée"));

    assertThatThrownBy(() -> logins.save(new Note(2, "Rene\u0301e")))
        .isInstanceOf(UniqueViolationException.class);
    assertThat(ids(logins, where("body").is("RENE\u0301E"))).containsExactly(1);
    assertThat(ids(logins, where("body").is("renee"))).isEmpty();
  }

  @Test
  void lettersNewerThanTheJdkAreFolded() {
    IndexedTable<Note> logins = open(LOGIN);
    // Garay has had capital and small letters since Unicode 16; JDK 17 has Unicode 13.
    logins.save(new Note(1, Character.toString(0x10D50)));

    assertThat(ids(logins, where("body").is(Character.toString(0x10D70)))).containsExactly(1);
  }

  @Test
  void wordsAreFoundInAnyScriptAndAfterAnyPunctuation() {
    IndexedTable<Note> notes = open(Index.named("by_word").partitionBy(words("body")).build());
    List<String> bodies =
        List.of(
            "北京大学图书馆",
            "ฉันรักภาษาไทย",
            "l'école",
            "l’école",
            "un cafe\u0301",
            "nord‐est",
            "nord–est",
            "foo.bar");
    for (int id = 0; id < bodies.size(); id++) {
      notes.save(new Note(id, bodies.get(id)));
    }
    Map<String, List<Integer>> expected =
        Map.of(
            "北京", List.of(0),
            "图书馆", List.of(0),
            "ภาษา", List.of(1),
            "école", List.of(2, 3),
            "L’ÉCOLE", List.of(2, 3),
            "café", List.of(4),
            "cafe", List.of(),
            "est", List.of(5, 6),
            "bar", List.of(7));

    assertSoftly(
        softly ->
            expected.forEach(
                (word, ids) ->
                    softly
                        .assertThat(ids(notes, where("body").hasWords(word)))
                        .as(word)
                        .isEqualTo(ids)));
  }

  private IndexedTable<Note> open(Index index) {
    tables.create("id int PRIMARY KEY, body text");
    return tables.open(Note.class, index);
  }

  private static List<Integer> ids(IndexedTable<Note> notes, Condition condition) {
    return notes.find(condition).map(Note::id).list();
  }
}
