package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.Lists;
import io.widerow.IndexedTable;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.examples.cli.KeyFile.KeyValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reindex",
    description =
        "Bring the indexes of some entities in line, after writes that bypassed the library.")
final class IndexReindexCommand implements Runnable {
  private static final int WINDOW = 256;
  private static final Pattern CQLSH_TIME = Pattern.compile("^(\\S+) (\\S+[+-]\\d\\d):?(\\d\\d)$");

  /** An entity that is {@code absent} has been deleted, or its key is mistyped. */
  record Result(int reindexed, long absent) {}

  @Mixin TableOptions table = new TableOptions();

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "KEY",
      description = "The values of each primary key in order, one key after another.")
  List<String> values = new ArrayList<>();

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description =
          "CSV with a key on each line, or with a header that names the key's columns; - for standard input.")
  @Nullable Path file;

  @Mixin Output output = new Output();

  @Override
  public void run() {
    if (values.isEmpty() == (file == null)) {
      throw new CommandException("Give the keys either as arguments or with --file");
    }
    Result result = table.writeEntities(this::reindex);
    output.print(
        result,
        "reindexed "
            + result.reindexed
            + " keys; "
            + result.absent
            + " of them are not in the table");
  }

  private Result reindex(IndexedTable<EntityRow> opened, List<ColumnMetadata> primaryKey) {
    List<String> names = Lists.transform(primaryKey, column -> column.getName().asInternal());
    List<KeyValues> keys = file != null ? KeyFile.read(file, names) : fromArguments(names);
    // Reading first finds a value that does not fit before anything is written.
    List<Boolean> absent =
        each(keys, key -> opened.getAsync(typed(key, primaryKey)).thenApply(Optional::isEmpty));
    each(keys, key -> opened.maintenance().reindexAsync(typed(key, primaryKey)));
    if (absent.contains(true)) {
      System.err.println(
          keys.get(absent.indexOf(true)).place()
              + " is the first that is not in the table: it was deleted, or is mistyped");
    }
    return new Result(keys.size(), Collections.frequency(absent, true));
  }

  private List<KeyValues> fromArguments(List<String> names) {
    if (values.size() % names.size() != 0) {
      throw new CommandException(
          "The primary key of "
              + table.name
              + " is "
              + names
              + ", so give "
              + names.size()
              + " values for each key, not "
              + values.size()
              + " in all");
    }
    List<List<String>> keys = Lists.partition(values, names.size());
    return IntStream.range(0, keys.size())
        .mapToObj(i -> new KeyValues("Key " + (i + 1), keys.get(i)))
        .toList();
  }

  /** Spaces belong only to text. A time may be written as cqlsh does. */
  private static Object[] typed(KeyValues key, List<ColumnMetadata> primaryKey) {
    Object[] parts = key.values().toArray();
    for (int i = 0; i < parts.length; i++) {
      DataType type = primaryKey.get(i).getType();
      String text = key.values().get(i).strip();
      if (type.equals(DataTypes.TIMESTAMP)) {
        parts[i] = CQLSH_TIME.matcher(text).replaceFirst("$1T$2:$3");
      } else if (!type.equals(DataTypes.TEXT) && !type.equals(DataTypes.ASCII)) {
        parts[i] = text;
      }
    }
    return parts;
  }

  private static <T> List<T> each(
      List<KeyValues> keys, Function<KeyValues, CompletionStage<T>> task) {
    List<T> results = new ArrayList<>(keys.size());
    for (List<KeyValues> window : Lists.partition(keys, WINDOW)) {
      List<CompletableFuture<T>> started =
          window.stream().map(key -> task.apply(key).toCompletableFuture()).toList();
      for (int i = 0; i < window.size(); i++) {
        try {
          results.add(started.get(i).join());
        } catch (CompletionException e) {
          throw e.getCause() instanceof InvalidInputException wrong
              ? new CommandException(window.get(i).place() + ": " + wrong.getMessage(), e)
              : e;
        }
      }
    }
    return results;
  }
}
