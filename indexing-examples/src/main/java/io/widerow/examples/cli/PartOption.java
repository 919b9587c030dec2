package io.widerow.examples.cli;

import io.widerow.maintenance.TokenRange;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** One process's share of a scan. */
final class PartOption {
  private static final Pattern FORM = Pattern.compile("(\\d{1,5})/(\\d{1,5})");

  @Option(
      names = "--part",
      paramLabel = "K/N",
      description = "Do the K-th of N equal token ranges, so that N processes share the work.")
  String part = "1/1";

  TokenRange range() {
    java.util.regex.Matcher numbers = FORM.matcher(part);
    int which = numbers.matches() ? Integer.parseInt(numbers.group(1)) : 0;
    if (which < 1 || which > Integer.parseInt(numbers.group(2))) {
      throw new CommandException(
          "--part is K/N with K from 1 to N, such as 2/8, not '" + part + "'");
    }
    return CommandInput.checked(() -> TokenRange.ALL.split(Integer.parseInt(numbers.group(2))))
        .get(which - 1);
  }
}
