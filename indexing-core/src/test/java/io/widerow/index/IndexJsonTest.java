package io.widerow.index;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.entries;
import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexJsonTest {
  @Test
  void theManualsExampleIsTheIndexThatABuilderGives() throws IOException {
    String manual = Files.readString(Path.of("../docs/indexes.md"));
    String example =
        Splitter.onPattern("```(json)?")
            .splitToStream(manual)
            .filter(block -> block.startsWith("\n{"))
            .findFirst()
            .orElseThrow();
    Index built =
        Index.named("open_by_city")
            .partitionBy("city")
            .orderBy(desc("joined"))
            .layout(Layout.ranges().sharded(4))
            .covering("name")
            .onlyWhere(where("status").is("open"))
            .build();

    assertThat(Index.fromJson(example).differencesFrom(built)).isEmpty();
  }

  @Test
  void aDefinitionSurvivesItsJson() {
    Index index =
        Index.named("all_of_it")
            .on(words("bio").ignoreAccents(), entries("scores").descending())
            .layout(Layout.bucketedByTime(Duration.ofDays(365)))
            .coveringAll()
            .unique()
            .dynamic()
            .build();

    assertThat(Index.fromJson(index.toJson())).isEqualTo(index);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "uniqe": true | Unknown field "uniqe"
          "unique": "yes" | unique must be true or false
          "leadingParts": "one" | leadingParts must be a whole number
          "name": "twice" | the field "name" is given twice
          "unique": true, | has a comma after the last item, near line 1
          "covering": ["a",] | has a comma after the last item
          "unique": true /* logins */ | has a comment
          'unique': true | has text in single quotes
          unique: true | has a field name without double quotes
          "covering": ["a | ends too early
          "unique" true | has a syntax error, near line 1
          "condition": {"of": "a", "operator": "between", "values": [1]} | does not take 1 values
          "layout": {"kind": "hashd"} | "hashd" is not one of
          "condition": {"of": "a", "operator": "in", "values": "x"} | values must be a list
          """,
      quoteCharacter = '`')
  void aMistakeIsNamedAndNotReadAsADefault(String field, String message) {
    assertThatThrownBy(() -> Index.fromJson("{\"name\": \"i\", \"parts\": [\"a\"], " + field + "}"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }
}
