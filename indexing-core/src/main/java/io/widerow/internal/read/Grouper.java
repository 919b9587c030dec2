package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Totaller;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Checker.Verdict;
import io.widerow.query.Group;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the verdicts of a scan that is in order of its groups into one verdict for each group. That
 * has the position of the group's last row, so groups page as entities do.
 */
final class Grouper {
  private final Selection selection;
  private final List<Field> order;
  private final List<Field> keyFields;
  private @Nullable Bytes position;
  private @Nullable OpenGroup open;

  private record OpenGroup(List<List<Bytes>> keys, Result first, Totaller totaller) {}

  Grouper(Selection selection, Plan plan) {
    this.selection = selection;
    order = plan.order();
    keyFields = selection.groupedBy().stream().map(plan::comparing).toList();
  }

  /** The groups that end within {@code rows}, or with them if they are the last. */
  List<Verdict> group(List<Verdict> rows, boolean areLast) {
    List<Verdict> groups = new ArrayList<>();
    for (Verdict row : rows) {
      if (position == null) {
        // The cursor that leads back starts from the first row, not from the end of its group.
        groups.add(new Verdict(row.position(), null));
      }
      Result result = row.result();
      if (result != null) {
        List<List<Bytes>> keys =
            List.copyOf(Lists.transform(order, field -> field.keys(result.cells(), Lanes.ALL)));
        if (open == null || !open.keys.equals(keys)) {
          close(groups);
          open = new OpenGroup(keys, result, new Totaller(selection.totalled()));
        }
        open.totaller.add(result.cells());
      }
      position = row.position();
    }
    if (areLast) {
      close(groups);
    }
    return groups;
  }

  private void close(List<Verdict> groups) {
    if (open != null) {
      Cells cells = open.first.cells();
      List<@Nullable Object> key = new ArrayList<>();
      keyFields.forEach(field -> key.add(valueOf(field, cells)));
      Group group = new Group(key, open.totaller.totals());
      groups.add(
          new Verdict(requireNonNull(position), new Result(cells, open.first.bytes(), group)));
      open = null;
    }
  }

  /** The members of a group may spell its text in several ways, but they fold it alike. */
  private static @Nullable Object valueOf(Field field, Cells cells) {
    return field.isFolded() ? field.foldedTextIn(cells) : field.valueIn(cells);
  }
}
