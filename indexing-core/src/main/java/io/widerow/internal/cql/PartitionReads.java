package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Store;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads of the same kind from different partitions, grouped into an IN where they share a replica.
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

    /** The most rows that it expects from one partition. */
    default int limit() {
      return 1;
    }

    /** Whether it is so short that a request costs more, and is worth waiting to share. */
    default boolean isShort() {
      return true;
    }
  }

  private record Read(Bytes partition, long expectedBytes, CompletableFuture<List<Row>> result)
      implements ReplicaGroups.Item {
    Read(Form form, RowSize size, Bytes partition) {
      this(partition, (long) form.limit() * size.bytes(), new CompletableFuture<>());
    }
  }

  private record Key(Form form, RowSize size) {}

  private static final Packer<Read> PACKER =
      new Packer<>(MAX_PARTITIONS, Store.READ_BYTES, Read::partition, Read::expectedBytes);

  private final Requests requests;
  private final ReplicaGroups replicas;
  private final Consumer<Bytes> onTombstones;
  private final RequestCoalescer<Key, Read> coalescer;

  /** {@code onTombstones} hears of the partitions of an index in which a read met too many. */
  PartitionReads(Requests requests, Consumer<Bytes> onTombstones) {
    this.onTombstones = onTombstones;
    this.requests = requests;
    replicas = requests.replicaGroups();
    coalescer =
        new RequestCoalescer<>(
            requests.environment(), PACKER.times(replicas.spread()), this::sendWave);
  }

  /** May wait a moment for other reads of the same form, if some are in flight. */
  CompletableFuture<List<Row>> read(Form form, RowSize size, Bytes partition) {
    if (!form.isShort()) {
      return requests.read(
          form.kind(),
          call(form, List.of(partition)),
          size,
          form.limit(),
          () -> report(form, List.of(partition)));
    }
    Read read = new Read(form, size, partition);
    coalescer.add(new Key(form, size), read);
    return read.result;
  }

  /** Sends these reads at once, grouped only with each other. The three lists are parallel. */
  List<CompletableFuture<List<Row>>> read(
      List<? extends Form> forms, List<RowSize> sizes, List<Bytes> partitions) {
    if (forms.size() == 1) {
      return List.of(read(forms.get(0), sizes.get(0), partitions.get(0)));
    }
    List<CompletableFuture<List<Row>>> results = new ArrayList<>();
    Map<Key, List<Read>> groups = new LinkedHashMap<>();
    for (int i = 0; i < forms.size(); i++) {
      Key key = new Key(forms.get(i), sizes.get(i));
      Read read = new Read(key.form, key.size, partitions.get(i));
      results.add(read.result);
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(read);
    }
    groups.forEach(this::sendWave);
    return results;
  }

  @CanIgnoreReturnValue
  private CompletableFuture<?> sendWave(Key key, List<Read> reads) {
    return replicas.send(reads, PACKER::pack, (batch, node) -> send(key, batch, node));
  }

  private CompletableFuture<?> send(Key key, List<Read> reads, @Nullable Node coordinator) {
    Form form = key.form;
    Set<Bytes> partitions = new LinkedHashSet<>(Lists.transform(reads, Read::partition));
    return requests
        .read(
            form.kind(),
            call(form, partitions).via(coordinator),
            key.size,
            (long) form.limit() * partitions.size(),
            () -> report(form, partitions))
        .thenAccept(
            result -> {
              Map<Bytes, List<Row>> rows = new HashMap<>();
              for (Row row : result) {
                rows.computeIfAbsent(
                        partitions.size() == 1 ? reads.get(0).partition : Call.bytes(row, 0),
                        unused -> new ArrayList<>())
                    .add(row);
              }
              reads.forEach(
                  read -> read.result.complete(rows.getOrDefault(read.partition, List.of())));
            });
  }

  private void report(Form form, Collection<Bytes> partitions) {
    if (form.kind() == Request.READ_INDEX) {
      partitions.forEach(onTombstones);
    }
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
