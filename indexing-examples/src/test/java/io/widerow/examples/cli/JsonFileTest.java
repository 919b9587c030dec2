package io.widerow.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a": 1,}           | a comma after the last item
          {"a": [1,]}         | a comma after the last item
          {"a": 1 /* one */}  | a comment
          {"a": 1} // one     | a comment
          {"a": 1 # one       | a comment
          {'a': 1}            | needs straight double quotes
          {a: 1}              | needs straight double quotes
          {"a": 'b'}          | needs straight double quotes
          {“a”: 1}            | needs straight double quotes
          {"a": 1             | ends too early
          {"a": 1, "a": 2}    | Duplicate field 'a'
          {"a": 1} {"a": 2}   | goes on after
          """)
  void aMistakeIsNamedWithItsLine(String text, String cause) throws IOException {
    Path file = Files.writeString(directory.resolve("plan.json"), "\n" + text);

    assertThatThrownBy(() -> JsonFile.read(file))
        .hasMessageContainingAll("plan.json", "line 2", cause)
        .message()
        .doesNotContain("Feature", "`");
  }

  @Test
  void aFileThatPowerShellSavedAsUtf16IsRead() throws IOException {
    Path file = Files.writeString(directory.resolve("plan.json"), "{\"a\": \"é\"}", UTF_16);

    assertThat(JsonFile.read(file).path("a").asText()).isEqualTo("é");
  }
}
