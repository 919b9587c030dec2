package io.widerow.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line of the examples jar. Results go to standard output, all else to error. */
@Command(
    name = "widerow-examples",
    description = "Examples and tools for Widerow, client-side indexes for Apache Cassandra.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      CitiesCommand.class,
      CompareCommand.class,
      BenchCommand.class,
      IndexCommand.class,
      FindCommand.class,
      NodeCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    System.exit(
        new CommandLine(new Main())
            .setOut(new PrintWriter(System.out, true, UTF_8))
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Errors::reportUsage)
            .setExecutionExceptionHandler(Errors::reportFailure)
            .execute(args));
  }
}
