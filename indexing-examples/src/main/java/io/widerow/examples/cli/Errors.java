package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.DriverException;
import com.google.common.base.Throwables;
import io.widerow.error.SchemaException;
import io.widerow.error.WiderowException;
import io.widerow.examples.cities.CitiesFileException;
import io.widerow.testkit.ClusterException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Turns an expected failure into one line on standard error. A bug keeps its stack trace. */
final class Errors {
  private static final List<Class<? extends Exception>> EXPECTED =
      List.of(
          CitiesFileException.class,
          CommandException.class,
          ClusterException.class,
          WiderowException.class,
          DriverException.class);

  private Errors() {}

  static int reportUsage(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    if (args.length == 0) {
      command.usage(command.getErr());
    } else {
      print(command, error.getMessage() + " (see --help)");
    }
    return ExitCode.USAGE;
  }

  static int reportFailure(Exception error, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable expected =
        Throwables.getCausalChain(error).stream()
            .filter(cause -> EXPECTED.stream().anyMatch(type -> type.isInstance(cause)))
            .findFirst()
            .orElseThrow(() -> error);
    if (expected instanceof SchemaException) {
      // It may end in CQL to copy, a statement a line.
      command.getErr().println("error: " + expected.getMessage());
    } else {
      print(command, String.valueOf(expected.getMessage()));
    }
    return ExitCode.SOFTWARE;
  }

  private static void print(CommandLine command, String message) {
    command
        .getErr()
        .println(
            "error: " + message.strip().replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?"));
  }
}
