package io.widerow.examples.cli;

import io.widerow.index.Index;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An index's definition, as flags or as a JSON file. */
final class DefinitionOptions {

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "The definition as JSON, in place of the flags.")
  @Nullable Path file;

  @Option(
      names = "--partition-by",
      paramLabel = "PART",
      split = ",",
      description = "The leading parts, which choose the partition.")
  List<String> leading = new ArrayList<>();

  @Option(
      names = {"--on", "--order-by"},
      paramLabel = "PART",
      split = ",",
      description =
          "The other parts. A part is COLUMN[:MODIFIER]..., with " + CommandInput.MODIFIERS + ".")
  List<String> parts = new ArrayList<>();

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "ranges (the default), wide-row, by-value, hashed:N, prefix:N or time:DURATION, such as time:P1D.")
  @Nullable String layout;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Spread the writes of a hot value or of rising keys.")
  int shards = 1;

  @Option(
      names = "--covering",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns that the rows carry.")
  List<String> covering = new ArrayList<>();

  @Option(names = "--covering-all", description = "The rows carry every column.")
  boolean coveringAll;

  @Option(
      names = "--only-where",
      paramLabel = "CONDITION",
      description = "Index only the entities that match, as for find.")
  List<String> conditions = new ArrayList<>();

  @Option(names = "--unique", description = "No two entities may hold one key.")
  boolean unique;

  @Option(names = "--dynamic", description = "Keep the rows in the shared index table.")
  boolean dynamic;

  /** Null if no definition was given. */
  @Nullable Index index(@Nullable String name) {
    boolean flagged =
        !(leading.isEmpty() && parts.isEmpty() && covering.isEmpty() && conditions.isEmpty())
            || layout != null
            || shards != 1
            || coveringAll
            || unique
            || dynamic;
    if (file == null) {
      return flagged && name != null ? CommandInput.checked(() -> fromFlags(name)) : null;
    } else if (flagged) {
      throw new CommandException("Define the index by --file or by flags, not by both");
    }
    Index index = fromFile(file);
    if (name != null && !name.equals(index.name())) {
      throw new CommandException(file + " defines the index " + index.name() + ", not " + name);
    }
    return index;
  }

  private Index fromFlags(String name) {
    if (leading.isEmpty() && parts.isEmpty()) {
      throw new CommandException("Give the key of " + name + " with --on or --partition-by");
    }
    Index.Builder builder =
        Index.named(name).partitionBy(CommandInput.parts(leading)).on(CommandInput.parts(parts));
    if (layout != null) {
      builder.layout(CommandInput.layout(layout));
    }
    if (!covering.isEmpty()) {
      builder.covering(covering.toArray(String[]::new));
    }
    if (coveringAll) {
      builder.coveringAll();
    }
    if (!conditions.isEmpty()) {
      builder.onlyWhere(CommandInput.conditions(conditions));
    }
    if (unique) {
      builder.unique();
    }
    Index index = (dynamic ? builder.dynamic() : builder).build();
    return index.withLayout(index.layout().sharded(shards));
  }

  private static Index fromFile(Path path) {
    try {
      return Index.fromJson(JsonFile.read(path).toString());
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CommandException(path + ": " + e.getMessage(), e);
    }
  }
}
