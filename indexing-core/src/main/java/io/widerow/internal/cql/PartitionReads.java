package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads of the same kind from different partitions, grouped into an IN where they share replicas.
 */
final class PartitionReads {
  private static final int MAX_PARTITIONS = 20;

  /** One kind of read. Equal forms can share a request. */
  interface Form {
    Request kind();

    /** Equal for forms that differ only in their values. */
    Object statement();

    /** With {@code several} partitions, their key must be the first column that it selects. */
    String cql(String partitionTest, boolean several);

    /** Those that follow the partition's. */
    List<ByteBuffer> values();

    /** Whether it is so short that a request costs more, and is worth waiting to share. */
    default boolean isShort() {
      return true;
    }
  }

  private record Read(Bytes partition, CompletableFuture<List<Row>> result)
      implements RequestCoalescer.Item {}

  private record Key(Form form, Set<Node> replicas) {}

  private final Requests requests;
  private final RequestCoalescer<Key, Read> coalescer;

  PartitionReads(Requests requests) {
    this.requests = requests;
    coalescer =
        new RequestCoalescer<>(
            requests.environment(),
            RequestCoalescer.atMost(MAX_PARTITIONS),
            (key, reads) -> send(key.form, reads));
  }

  /** May wait a moment for other reads of the same form, if some are in flight. */
  CompletableFuture<List<Row>> read(Form form, Bytes partition) {
    Read read = new Read(partition, new CompletableFuture<>());
    coalescer.add(new Key(form, requests.replicas(partition)), read);
    return read.result;
  }

  /** Groups these reads only with each other, unless it is a single short one. */
  List<CompletableFuture<List<Row>>> read(List<? extends Form> forms, List<Bytes> partitions) {
    if (forms.size() == 1) {
      Form form = forms.get(0);
      return List.of(
          form.isShort()
              ? read(form, partitions.get(0))
              : requests
                  .read(form.kind(), call(form, partitions))
                  .thenApply(rows -> Lists.newArrayList(rows.currentPage())));
    }
    List<CompletableFuture<List<Row>>> results = new ArrayList<>();
    Map<Key, List<Read>> groups = new LinkedHashMap<>();
    for (int i = 0; i < forms.size(); i++) {
      Read read = new Read(partitions.get(i), new CompletableFuture<>());
      results.add(read.result);
      groups
          .computeIfAbsent(
              new Key(forms.get(i), requests.replicas(read.partition)), key -> new ArrayList<>())
          .add(read);
    }
    groups.forEach(
        (key, reads) ->
            Lists.partition(reads, MAX_PARTITIONS)
                .forEach(
                    some ->
                        RequestCoalescer.sendTogether(
                            part -> send(key.form, part), some, () -> {})));
    return results;
  }

  private CompletableFuture<?> send(Form form, List<Read> reads) {
    Set<Bytes> partitions = new LinkedHashSet<>(Lists.transform(reads, Read::partition));
    return requests
        .read(form.kind(), call(form, partitions))
        .thenAccept(
            result -> {
              Map<Bytes, List<Row>> rows = new HashMap<>();
              for (Row row : result.currentPage()) {
                rows.computeIfAbsent(
                        partitions.size() == 1 ? reads.get(0).partition : Call.bytes(row, 0),
                        key -> new ArrayList<>())
                    .add(row);
              }
              reads.forEach(
                  read -> read.result.complete(rows.getOrDefault(read.partition, List.of())));
            });
  }

  private Call call(Form form, Collection<Bytes> partitions) {
    Bytes first = partitions.iterator().next();
    boolean several = partitions.size() > 1;
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    values.add(several ? Call.list(partitions) : first.buffer());
    values.addAll(form.values());
    return new Call(
        requests.prepare(
            List.of(form.statement(), several),
            () -> form.cql(several ? " IN ?" : " = ?", several)),
        first,
        values);
  }
}
