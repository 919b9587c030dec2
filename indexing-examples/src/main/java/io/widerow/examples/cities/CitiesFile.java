package io.widerow.examples.cities;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.widerow.examples.json.JsonErrors;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines of places, gzipped if the name ends in {@code .gz}, in constant memory. */
public final class CitiesFile {
  static final int MAX_LINE = 1_000_000;
  private static final String UNFINISHED = "the line ends before its JSON object does";
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(MAX_LINE).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private CitiesFile() {}

  /**
   * A place for each line that is not blank, repeated ids included. Close the stream. Opening or
   * consuming it throws {@link CitiesFileException}.
   */
  public static Stream<City> read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new CitiesFileException(
          file + (Files.exists(file) ? " is not a regular file" : " does not exist"), null);
    }
    try {
      InputStream bytes = Files.newInputStream(file);
      try {
        boolean gzipped = Ascii.toLowerCase(file.toString()).endsWith(".gz");
        JsonParser parser = JSON.createParser(gzipped ? new GZIPInputStream(bytes, 65_536) : bytes);
        return Streams.stream(new Lines(file, parser)).onClose(() -> close(parser));
      } catch (IOException e) {
        bytes.close();
        throw e;
      }
    } catch (IOException e) {
      throw new CitiesFileException(file + ": " + causeOf(e), e);
    }
  }

  private static void close(JsonParser parser) {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String causeOf(Exception error) {
    if (error instanceof JsonEOFException) {
      return UNFINISHED;
    } else if (error instanceof StreamConstraintsException limit) {
      return JsonErrors.cause(limit);
    } else if (error instanceof JsonProcessingException json) {
      return "not valid JSON in UTF-8: " + JsonErrors.cause(json);
    } else if (error instanceof ZipException || error instanceof EOFException) {
      return "the name ends in .gz, but the data is not gzip, is damaged or is cut short";
    }
    return error instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(error.getMessage());
  }

  private static final class Lines extends AbstractIterator<City> {
    private final Path file;
    private final JsonParser parser;
    private final JsonParser withinLine;
    private int line;
    private boolean inObject;

    Lines(Path file, JsonParser parser) {
      this.file = file;
      this.parser = parser;
      // Token by token, so that an endless line is refused before it fills the heap.
      this.withinLine =
          new JsonParserDelegate(parser) {
            @Override
            public JsonToken nextToken() throws IOException {
              JsonToken token = super.nextToken();
              JsonLocation at = currentTokenLocation();
              checkArgument(at.getLineNr() == line, UNFINISHED);
              checkArgument(
                  at.getColumnNr() <= MAX_LINE, "the line is longer than %s bytes", MAX_LINE);
              return token;
            }
          };
    }

    @Override
    protected @Nullable City computeNext() {
      try {
        inObject = false;
        JsonToken first = parser.nextToken();
        if (first == null) {
          return endOfData();
        }
        int previous = line;
        line = parser.currentTokenLocation().getLineNr();
        inObject = true;
        checkArgument(
            first == JsonToken.START_OBJECT && line != previous,
            "expected JSON Lines: one object, and nothing else, on each line");
        return CityJson.read(JSON.readTree(withinLine));
      } catch (IOException | IllegalArgumentException e) {
        int reached = parser.currentLocation().getLineNr();
        throw new CitiesFileException(
            "%s, line %d: %s"
                .formatted(
                    file,
                    inObject ? line : reached,
                    inObject && reached > line ? UNFINISHED : causeOf(e)),
            e);
      }
    }
  }
}
