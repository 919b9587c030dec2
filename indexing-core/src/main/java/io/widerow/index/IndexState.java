package io.widerow.index;

/** Where an index is in its life. Writers keep it up to date unless it is out of use. */
public enum IndexState {
  /** Not yet built, so queries that need it are refused. */
  WRITE_ONLY,
  /** Complete, and used by queries. */
  READY,
  /** No new query uses it. */
  DROPPING,
  /** A change to the schema has stopped it, so queries that need it are refused with the reason. */
  OUT_OF_USE
}
