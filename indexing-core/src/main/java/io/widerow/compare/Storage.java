package io.widerow.compare;

/**
 * Flushes and measures tables, which CQL cannot do. A comparison names only its scratch keyspace.
 */
public interface Storage {
  /**
   * Writes the keyspace's memtables to disk on every node, and waits for its compactions.
   *
   * @param keyspace the keyspace
   */
  void flush(String keyspace);

  /**
   * The size of a table or view with its native indexes, summed over the nodes.
   *
   * @param keyspace the keyspace
   * @param table the table or view
   * @return the bytes on disk
   */
  long bytes(String keyspace, String table);
}
