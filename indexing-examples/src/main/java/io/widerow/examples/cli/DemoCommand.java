package io.widerow.examples.cli;

import io.widerow.examples.demo.Example;
import io.widerow.examples.demo.Examples;
import io.widerow.testkit.Cluster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "demo", description = "Take a short tour, or run the example of one pattern.")
final class DemoCommand implements Runnable {
  @Parameters(paramLabel = "NAME", arity = "0..1", description = "An example (default: the tour).")
  @Nullable String name;

  @Option(names = "--list", description = "List the examples.")
  boolean list;

  @Option(names = "--keep", description = "Leave the new keyspace on a running cluster.")
  boolean keep;

  @Mixin ClusterOptions clusterOptions = new ClusterOptions();

  @Override
  public void run() {
    if (list) {
      Examples.ALL.forEach(each -> System.out.printf("%-20s %s%n", each.name(), each.summary()));
      return;
    }
    Example example = name == null ? Examples.TOUR : named(name);
    try (Cluster cluster = clusterOptions.open();
        ScratchKeyspace keyspace = new ScratchKeyspace(cluster, "demo", keep)) {
      example.body().run(keyspace.session(), keyspace.name(), System.out);
    }
  }

  private static Example named(String name) {
    return Examples.named(name)
        .orElseThrow(
            () ->
                new CommandException(
                    "There is no example \"%s\". Choose one of: %s"
                        .formatted(
                            name,
                            String.join(", ", Examples.ALL.stream().map(Example::name).toList()))));
  }
}
