package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Reads of the same kind from different partitions, grouped into an IN where they share replicas.
 */
final class PartitionReads {
  private static final int MAX_PARTITIONS = 20;

  /** One kind of read. Equal forms can share a request. */
  interface Form {
    Request kind();

    /** Reads one partition, or several with the partition key as the first column of each row. */
    Call call(Requests requests, Set<Bytes> partitions);
  }

  private record Read(Bytes partition, CompletableFuture<List<Row>> result)
      implements Grouper.Item {}

  private record Key(Form form, Set<Node> replicas) {}

  private final Requests requests;
  private final Grouper<Key, Read> grouper;

  PartitionReads(Requests requests) {
    this.requests = requests;
    grouper =
        new Grouper<>(
            requests.environment(),
            Grouper.atMost(MAX_PARTITIONS),
            (key, reads) -> send(key.form, reads));
  }

  /** May wait a moment for other reads of the same form, if some are in flight. */
  CompletableFuture<List<Row>> read(Form form, Bytes partition) {
    Read read = new Read(partition, new CompletableFuture<>());
    grouper.add(new Key(form, requests.replicas(partition)), read);
    return read.result;
  }

  /** Sends these reads at once, grouping them only with each other. */
  List<CompletableFuture<List<Row>>> readNow(List<? extends Form> forms, List<Bytes> partitions) {
    if (forms.size() == 1) {
      Form form = forms.get(0);
      return List.of(
          requests
              .read(form.kind(), form.call(requests, Set.of(partitions.get(0))))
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
                    some -> Grouper.sendTogether(part -> send(key.form, part), some, () -> {})));
    return results;
  }

  private CompletableFuture<?> send(Form form, List<Read> reads) {
    Set<Bytes> partitions = new LinkedHashSet<>(Lists.transform(reads, Read::partition));
    return requests
        .read(form.kind(), form.call(requests, partitions))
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
}
