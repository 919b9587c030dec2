package io.widerow.it.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a writer was told about its writes. Unbuffered, so that it survives the writer's death. */
final class Journal {
  static final int ENTRY_BYTES = 1 + Integer.BYTES + Long.BYTES;

  /** Only a delete is noted as SENT, because no cell will show it. */
  enum Outcome {
    SENT(0),
    ACKNOWLEDGED(1),
    NOT_APPLIED(2),
    MAY_HAVE_APPLIED(3);

    private final byte code;

    Outcome(int code) {
      this.code = (byte) code;
    }

    static Outcome of(byte code) {
      return Iterables.find(List.of(values()), outcome -> outcome.code == code);
    }
  }

  record Entry(Outcome outcome, Write write) {}

  private final OutputStream file;

  Journal(Path path) throws IOException {
    file = Files.newOutputStream(path, CREATE, APPEND);
  }

  synchronized void add(Outcome outcome, Write write) {
    try {
      file.write(
          ByteBuffer.allocate(ENTRY_BYTES)
              .put(outcome.code)
              .putInt(write.id())
              .putLong(write.timestamp())
              .array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Entry> read(Path path) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path));
    List<Entry> entries = new ArrayList<>();
    while (bytes.remaining() >= ENTRY_BYTES) {
      entries.add(new Entry(Outcome.of(bytes.get()), new Write(bytes.getInt(), bytes.getLong())));
    }
    return entries;
  }
}
