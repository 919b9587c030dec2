package io.widerow.maintenance;

import com.google.common.collect.Iterables;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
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
 * @param inDoubt the rows to do that for
 */
record CrossCheck(MismatchRechecker rechecker, OrphanCleaner orphans, Predicate<RowId> inDoubt)
    implements Pass {

  @Override
  public CompletableFuture<Void> onEntities(BoundIndex index, List<ExpectedRows> page) {
    List<List<Bytes>> keys =
        page.stream()
            .map(
                needs ->
                    needs.allowedKeys().stream()
                        .filter(key -> inDoubt.test(index.row(key, needs.entity())))
                        .toList())
            .toList();
    List<RowId> wanted =
        IntStream.range(0, page.size())
            .boxed()
            .flatMap(i -> page.get(i).rowsOf(keys.get(i)))
            .toList();
    return StoredRow.read(rechecker.engine().requests(), wanted)
        .thenCompose(
            rows ->
                Futures.all(
                    IntStream.range(0, page.size())
                        .mapToObj(i -> checkEntity(page.get(i), keys.get(i), rows))
                        .toList()));
  }

  private CompletableFuture<Void> checkEntity(
      ExpectedRows needs, List<Bytes> keys, Map<RowId, StoredRow> rows) {
    if (needs.unindexable() != null) {
      rechecker.findings().add(needs.unindexable());
    }
    List<Bytes> lacking = keys.stream().filter(key -> needs.lacks(key, rows)).toList();
    CompletableFuture<Void> checked =
        lacking.isEmpty()
            ? Futures.done()
            : rechecker.examine(needs, lacking, EntitySnapshot::ofEntity);
    return !needs.index().definition().isUnique()
        ? checked
        : checked.thenCompose(
            done ->
                new Duplicates(rechecker.engine(), rechecker.findings())
                    .check(needs.index(), needs.entity(), needs.keys()));
  }

  @Override
  public CompletableFuture<Void> onRows(BoundIndex index, List<StoredRow> page) {
    List<CompletableFuture<Void>> work = new ArrayList<>();
    Map<EntityKey, Map<Bytes, StoredRow>> byEntity = new LinkedHashMap<>();
    for (StoredRow row : Iterables.filter(page, some -> inDoubt.test(some.id()))) {
      DecodedRow decoded = DecodedRow.of(index, row);
      if (decoded == null) {
        rechecker
            .findings()
            .add(
                new Finding(
                    Finding.Kind.ORPHANED,
                    index.name(),
                    "",
                    "a row that the library cannot have written, with key 0x" + row.id().key()));
        work.add(rechecker.repairs() ? orphans.clearForeign(row) : Futures.done());
      } else {
        byEntity
            .computeIfAbsent(decoded.entity(), entity -> new LinkedHashMap<>())
            .put(decoded.key(), row);
      }
    }
    byEntity.forEach(
        (entity, rows) ->
            work.add(
                ExpectedRows.read(rechecker.engine(), index, entity)
                    .thenCompose(needs -> checkRows(needs, rows))));
    return Futures.all(work);
  }

  private CompletableFuture<Void> checkRows(ExpectedRows needs, Map<Bytes, StoredRow> rows) {
    List<Bytes> doubtful =
        rows.entrySet().stream()
            .filter(
                row ->
                    !needs.allowedKeys().contains(row.getKey())
                        || needs.isWronglyConfirmed(row.getKey(), row.getValue())
                        || (rechecker.repairs()
                            && row.getValue().confirmed() == null
                            && needs.confirmable(row.getKey()) != null))
            .map(Map.Entry::getKey)
            .toList();
    return doubtful.isEmpty()
        ? Futures.done()
        : rechecker.examine(needs, doubtful, EntitySnapshot::ofRow);
  }
}
