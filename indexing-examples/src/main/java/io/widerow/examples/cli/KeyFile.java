package io.widerow.examples.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.google.common.base.Throwables;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads primary keys from CSV: a key to a line, or any columns under a header that names them. */
final class KeyFile {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_KEYS = 1_000_000;

  /** {@code place} says where the values were given, for an error. */
  record KeyValues(String place, List<String> values) {}

  private final String name;
  private final List<String> columns;
  private final List<KeyValues> keys = new ArrayList<>();
  private List<Integer> positions;
  private int width;
  private boolean begun;

  private KeyFile(String name, List<String> columns) {
    this.name = name;
    this.columns = columns;
    width = columns.size();
    positions = IntStream.range(0, width).boxed().toList();
  }

  /** {@code columns} are the primary key's names. The file {@code -} is standard input. */
  static List<KeyValues> read(Path file, List<String> columns) {
    boolean piped = file.toString().equals("-");
    KeyFile reader = new KeyFile(piped ? "standard input" : file.toString(), columns);
    try (InputStream in = piped ? System.in : Files.newInputStream(file)) {
      return reader.read(in.readNBytes(MAX_BYTES + 1));
    } catch (IOException e) {
      throw new CommandException("Cannot read " + reader.name + ": " + reasonFor(e), e);
    }
  }

  private static String reasonFor(IOException failure) {
    if (Throwables.getRootCause(failure) instanceof CharConversionException) {
      return "it is not UTF-8; save it as that";
    } else if (failure instanceof JsonProcessingException csv) {
      return "it is not CSV"
          + (csv.getLocation() == null ? "" : " at line " + csv.getLocation().getLineNr())
          + ": a quote is not closed, or is followed by more than a comma";
    }
    return failure instanceof NoSuchFileException
        ? "there is no such file"
        : String.valueOf(failure.getMessage());
  }

  private List<KeyValues> read(byte[] bytes) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw tooLarge("64 MB");
    }
    try (MappingIterator<String[]> rows =
        new CsvMapper()
            .readerFor(String[].class)
            .with(CsvParser.Feature.WRAP_AS_ARRAY)
            .readValues(bytes)) {
      for (int row = 1; rows.hasNextValue(); row++) {
        List<String> cells = List.of(rows.nextValue());
        if (!cells.stream().allMatch(String::isBlank)) {
          add("Row " + row + " of " + name, cells);
          begun = true;
        }
      }
    }
    if (keys.isEmpty()) {
      throw new CommandException(name + " has no keys");
    }
    return keys;
  }

  private void add(String place, List<String> cells) {
    List<Integer> named = columns.stream().map(column -> positionOf(column, cells)).toList();
    if (!begun && !named.contains(-1)) {
      positions = named;
      width = cells.size();
      return;
    } else if (cells.size() < width
        || !cells.subList(width, cells.size()).stream().allMatch(String::isEmpty)) {
      throw new CommandException(
          "%s has %d values, not %d. Give the primary key %s with commas between, or a first row that names the columns"
              .formatted(place, cells.size(), width, columns));
    } else if (keys.size() == MAX_KEYS) {
      throw tooLarge(MAX_KEYS + " keys");
    }
    List<String> values = positions.stream().map(cells::get).toList();
    if (values.stream().anyMatch(value -> value.contains("\\"))) {
      throw new CommandException(
          place
              + " has a backslash, which cqlsh writes as an escape and others do not; give that key as an argument");
    }
    keys.add(new KeyValues(place, values));
  }

  private static int positionOf(String column, List<String> header) {
    return IntStream.concat(
            IntStream.of(header.indexOf(column)).filter(exact -> exact >= 0),
            IntStream.range(0, header.size())
                .filter(i -> header.get(i).strip().equalsIgnoreCase(column)))
        .findFirst()
        .orElse(-1);
  }

  private CommandException tooLarge(String limit) {
    return new CommandException(name + " is over the limit of " + limit + "; use index repair");
  }
}
