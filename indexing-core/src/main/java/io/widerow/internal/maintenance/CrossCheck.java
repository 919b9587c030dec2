package io.widerow.internal.maintenance;

import com.google.common.collect.Iterables;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.maintenance.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Reads the rows that entities need, and the entities of the rows that are stored. A healthy row
 * costs a share of one grouped read; only what looks wrong goes to {@link MismatchRechecker}.
 *
 * @param suspect the rows to do that for
 */
record CrossCheck(
    SnapshotReader reader,
    MismatchRechecker rechecker,
    Duplicates duplicates,
    OrphanCleaner orphans,
    Predicate<RowId> suspect)
    implements Pass {

  @Override
  public CompletableFuture<Void> onEntities(BoundIndex index, List<ScannedEntity> page) {
    List<List<Bytes>> keys =
        page.stream()
            .map(
                expected ->
                    expected.allowedKeys().stream()
                        .filter(key -> suspect.test(index.row(key, expected.entity())))
                        .toList())
            .toList();
    List<RowId> wanted =
        IntStream.range(0, page.size())
            .boxed()
            .flatMap(i -> page.get(i).rowsOf(keys.get(i)))
            .toList();
    return reader
        .storedRows(wanted)
        .thenCompose(
            rows ->
                Futures.all(
                    IntStream.range(0, page.size())
                        .mapToObj(i -> checkEntity(page.get(i), keys.get(i), rows))
                        .toList()));
  }

  private CompletableFuture<Void> checkEntity(
      ScannedEntity expected, List<Bytes> keys, Map<RowId, StoredRow> rows) {
    if (expected.unindexable() != null) {
      rechecker.findings().add(expected.unindexable());
    }
    List<Bytes> lacking = keys.stream().filter(key -> expected.lacks(key, rows)).toList();
    CompletableFuture<Void> checked =
        lacking.isEmpty()
            ? Futures.done()
            : rechecker.examine(expected, lacking, EntitySnapshot::ofEntity);
    return !expected.index().definition().isUnique()
        ? checked
        : checked.thenCompose(
            done -> duplicates.check(expected.index(), expected.entity(), expected.keys()));
  }

  @Override
  public CompletableFuture<Void> onRows(BoundIndex index, List<StoredRow> page) {
    List<CompletableFuture<Void>> work = new ArrayList<>();
    Map<EntityKey, Map<Bytes, StoredRow>> byEntity = new LinkedHashMap<>();
    for (StoredRow row : Iterables.filter(page, some -> suspect.test(some.id()))) {
      DecodedRow decoded = DecodedRow.of(index, row);
      if (decoded == null) {
        work.add(foreign(index, row));
      } else if (row.version() == StoredRow.NO_VERSION) {
        work.add(checkRowWithoutCells(index, row, decoded));
      } else {
        byEntity
            .computeIfAbsent(decoded.entity(), entity -> new LinkedHashMap<>())
            .put(decoded.key(), row);
      }
    }
    byEntity.forEach(
        (entity, rows) ->
            work.add(
                reader.entity(index, entity).thenCompose(expected -> checkRows(expected, rows))));
    return Futures.all(work);
  }

  /** In a blind index, a write whose timestamp tied may be left with only its row marker. */
  private CompletableFuture<Void> checkRowWithoutCells(
      BoundIndex index, StoredRow row, DecodedRow decoded) {
    return reader
        .entity(index, decoded.entity())
        .thenCompose(
            entity ->
                index.isBlind() && entity.keys().contains(decoded.key())
                    ? Futures.done()
                    : foreign(index, row));
  }

  private CompletableFuture<Void> foreign(BoundIndex index, StoredRow row) {
    String what = "a row that the library cannot have written, with key 0x" + row.id().key();
    rechecker.findings().add(new Finding(Finding.Kind.ORPHANED, index.name(), "", what));
    return rechecker.repairs() ? orphans.clearForeign(row) : Futures.done();
  }

  private CompletableFuture<Void> checkRows(ScannedEntity expected, Map<Bytes, StoredRow> rows) {
    List<Bytes> mismatched =
        rows.entrySet().stream()
            .filter(
                row ->
                    !expected.allowedKeys().contains(row.getKey())
                        || expected.isWronglyConfirmed(row.getKey(), row.getValue())
                        || (rechecker.repairs()
                            && row.getValue().confirmed() == null
                            && expected.confirmable(row.getKey()) != null))
            .map(Map.Entry::getKey)
            .toList();
    return mismatched.isEmpty()
        ? Futures.done()
        : rechecker.examine(expected, mismatched, EntitySnapshot::ofRow);
  }
}
