package io.widerow.examples.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.widerow.index.Index;
import io.widerow.maintenance.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine.Option;

/** Prints a command's result, as text or as one line of JSON. */
final class Output {
  /** The exit status of a command that ran to its end and found something wrong. */
  static final int FOUND_DAMAGE = 3;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(
              new SimpleModule()
                  .addSerializer(
                      Index.class,
                      new JsonSerializer<Index>() {
                        @Override
                        public void serialize(
                            Index index, JsonGenerator out, SerializerProvider provider)
                            throws IOException {
                          out.writeRawValue(index.toJson());
                        }
                      }));

  @Option(names = "--json", description = "Print the result as one line of JSON.")
  boolean json;

  void print(Object result, String text) {
    try {
      System.out.println(json ? JSON.writeValueAsString(result) : text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The examples, a line each, and then the numbers. */
  static String text(Report report) {
    return report.examples().stream().map(finding -> finding + "\n").collect(joining()) + report;
  }
}
