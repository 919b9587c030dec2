package io.widerow.index;

/** Where an index is in its life. Writers keep it up to date in every state. */
public enum IndexState {
  /** Not yet built, so queries that need it are refused. */
  WRITE_ONLY,
  /** Complete, and used by queries. */
  READY,
  /** No new query uses it. */
  DROPPING
}
