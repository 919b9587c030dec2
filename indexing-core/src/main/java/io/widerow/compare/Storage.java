package io.widerow.compare;

/** What CQL cannot do to the servers' files. Only the scratch keyspace is ever named. */
public interface Storage {
  /** Writes the keyspace's memtables to disk on every node, and waits for its compactions. */
  void flush(String keyspace);

  /** The size of a table or view with its native indexes, summed over the nodes. */
  long bytes(String keyspace, String table);
}
