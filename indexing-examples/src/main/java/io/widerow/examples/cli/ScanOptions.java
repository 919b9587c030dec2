package io.widerow.examples.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.maintenance.Maintenance;
import java.io.Console;
import java.util.Objects;
import java.util.function.Function;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How hard a command may scan, and whether it shows a progress bar. */
final class ScanOptions {
  private static final int STEPS = 100;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Token ranges at a time (default: 4).")
  @Nullable Integer parallelism;

  @Option(
      names = "--page-size",
      paramLabel = "ROWS",
      description = "Rows of each range in memory (default: 500).")
  @Nullable Integer pageSize;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "Rows a second at most (default: no limit).")
  @Nullable Integer rate;

  @Option(
      names = "--progress",
      negatable = true,
      description = "Show a progress bar (default: in a terminal).")
  @Nullable Boolean progress;

  @CanIgnoreReturnValue
  Maintenance applyTo(Maintenance maintenance) {
    return CommandInput.checked(
        () -> {
          Maintenance paced =
              parallelism == null ? maintenance : maintenance.withParallelism(parallelism);
          paced = pageSize == null ? paced : paced.withPageSize(pageSize);
          return rate == null ? paced : paced.withRateLimit(rate);
        });
  }

  @SuppressWarnings("SystemConsoleNull") // Later JDKs, where it may never be null, have isTerminal.
  private static boolean inTerminal() {
    Console console = System.console();
    try {
      return console != null
          && Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException earlierJdk) {
      return true;
    }
  }

  <R> R run(String task, Maintenance maintenance, Function<Maintenance, R> work) {
    Maintenance paced = applyTo(maintenance);
    if (!Objects.requireNonNullElse(progress, inTerminal())) {
      return work.apply(paced);
    }
    try (ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName(task)
            .setInitialMax(STEPS)
            .setStyle(ProgressBarStyle.ASCII)
            .build()) {
      R result = work.apply(paced.withProgress(fraction -> bar.stepTo((long) (fraction * STEPS))));
      bar.stepTo(STEPS);
      return result;
    }
  }
}
