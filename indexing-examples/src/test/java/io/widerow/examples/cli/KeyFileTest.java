package io.widerow.examples.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFileTest {
  private static final String PLAIN = "\"Café, east\",1\nwest,2\n";
  private static final List<List<String>> KEYS =
      List.of(List.of("Café, east", "1"), List.of("west", "2"));

  @TempDir Path folder;

  private List<List<String>> read(String text, Charset charset) throws IOException {
    Path file = Files.writeString(folder.resolve("keys.csv"), text, charset);
    return KeyFile.read(file, List.of("shop", "id")).stream()
        .map(KeyFile.KeyValues::values)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN,
        "\ufeffshop,id\r\n\"Café, east\",1\r\n\r\n,\r\nwest,2",
        "\n ID ,note,Shop\n1,\"a\nb\",\"Café, east\"\n2,,west\n",
        "\"Café, east\",1,,\nwest,2,,\n"
      })
  void keysAreReadHoweverTheFileWasSaved(String text) throws IOException {
    assertThat(read(text, UTF_8)).isEqualTo(KEYS);
  }

  @Test
  void anotherEncodingIsReadOrNamed() throws IOException {
    assertThat(read(PLAIN, UTF_16)).isEqualTo(KEYS);
    assertThatThrownBy(() -> read(PLAIN, ISO_8859_1)).hasMessageContaining("is not UTF-8");
  }

  @Test
  void aFileThatCouldBeMisreadIsRefusedWithTheCause() {
    Map.of(
            "west,1\nwest;2\n", "Row 2 of .* has 1 values, not 2.*",
            "west,1,new\n", "Row 1 of .* has 3 values, not 2.*",
            "a\\\\b,1\n", "Row 1 of .* has a backslash.*",
            "\"west,1\n", ".* a quote is not closed.*",
            "shop,id\n", ".* has no keys")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> read(text, UTF_8))
                    .isInstanceOf(CommandException.class)
                    .hasMessageMatching(message));
  }
}
