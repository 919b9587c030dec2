package io.widerow.examples.cities;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CitiesFileTest {
  private static final String CLEAN =
      """
      {"id":7,"name":"São Luís","country":"BR","admin":"13","kind":"PPLA","population":917237,\
      "location":{"lat":-2.5,"lon":-44.3}}
      {"id":8}
      """;
  private static final List<City> CITIES =
      List.of(
          new City(7, "São Luís", "BR", "13", "PPLA", 917_237L, new City.Location(-2.5, -44.3)),
          new City(8, null, null, null, null, null, null));

  @TempDir Path folder;

  @Test
  void aFileAsPeopleSaveItReadsLikeACleanOne() throws IOException {
    for (String text :
        List.of(
            CLEAN,
            CLEAN.strip(),
            Normalizer.normalize(CLEAN, Normalizer.Form.NFD),
            "\uFEFF" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", " \n\n\t\n"),
            CLEAN.replace("917237", "917237.0"),
            CLEAN.replace("\"id\":8", "\"name\":null,\"other\":[{}],\"id\":8"))) {
      assertThat(read("a.jsonl", text.getBytes(UTF_8))).as(text).isEqualTo(CITIES);
    }
    assertThat(read("a.jsonl", CLEAN.getBytes(UTF_16))).isEqualTo(CITIES);
    assertThat(read("A.JSONL.GZ", gzip(CLEAN))).isEqualTo(CITIES);
    assertThat(read("empty.jsonl", new byte[0])).isEmpty();
    assertThat(FileSummary.of(folder.resolve("empty.jsonl")).warnings())
        .containsExactly("the file holds no places");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"id":1                          | the line ends before its JSON object does
          {"id":1,                         | the line ends before its JSON object does
          {"id":1,"name":"Os               | not valid JSON
          {"id":1,}                        | a comma after the last item
          // a place                       | it has a comment
          {"id":1} x                       | not valid JSON
          id,name                          | not valid JSON
          {"id":1,"id":2}                  | Duplicate field 'id'
          {"id":1}{"id":2}                 | one object, and nothing else
          [{"id":1}]                       | one object, and nothing else
          null                             | one object, and nothing else
          {"name":"Oslo"}                  | "id" is missing
          {"id":"1"}                       | "id" must be a whole number
          {"id":9223372036854775808}       | "id" must be a whole number
          {"id":1e999999999}               | "id" must be a whole number
          {"id":1,"population":1.5}        | "population" must be a whole number
          {"id":1,"name":5}                | "name" must be text, not 5
          {"id":1,"name":"\\ud800"}        | "name" holds half of a surrogate pair
          {"id":1,"location":[1,2]}        | "location" must be an object
          {"id":1,"location":{"lat":"1"}}  | "lat" must be a number
          """)
  void aMalformedLineIsReportedWithItsNumberAndCause(String line, String cause) {
    assertThatThrownBy(() -> read("a.jsonl", (CLEAN + "\n" + line + "\n" + CLEAN).getBytes(UTF_8)))
        .isInstanceOf(CitiesFileException.class)
        .hasMessageContainingAll("a.jsonl, line 4: ", cause);
  }

  @Test
  void whatIsPastALimitIsRefused() {
    assertRefused(
        "{\"id\":1,\"name\":\"" + "x".repeat(1_001) + "\"}", "longer than 1000 characters");
    assertRefused("{\"id\":1,\"x\":[" + "0,".repeat(600_000) + "0]}", "longer than 1000000 bytes");
    assertRefused(
        "{\"id\":1,\"x\":\"" + "x".repeat(2_000_000) + "\"}", "maximum allowed (1000000)");
    assertRefused("{\"id\":1,\"x\":" + "[".repeat(5_000), "nesting depth");
  }

  @Test
  void anUnreadableFileGetsItsCause() throws IOException {
    byte[] gzipped = gzip(CLEAN);

    assertThatThrownBy(() -> read("a.jsonl", CLEAN.getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 1", "UTF-8");
    assertThatThrownBy(() -> read("a.gz", CLEAN.getBytes(UTF_8))).hasMessageContaining("not gzip");
    assertThatThrownBy(() -> read("a.gz", Arrays.copyOf(gzipped, gzipped.length - 12)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> CitiesFile.read(folder.resolve("none")))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> CitiesFile.read(folder)).hasMessageContaining("not a regular file");
  }

  private void assertRefused(String line, String cause) {
    assertThatThrownBy(() -> read("a.jsonl", line.getBytes(UTF_8)))
        .hasMessageContainingAll("line 1: ", cause);
  }

  private List<City> read(String name, byte[] content) throws IOException {
    try (Stream<City> cities = CitiesFile.read(Files.write(folder.resolve(name), content))) {
      return cities.toList();
    }
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
