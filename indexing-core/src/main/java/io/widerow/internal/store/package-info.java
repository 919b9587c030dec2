/**
 * The interface between the protocols and storage: {@link io.widerow.internal.store.Store}, the
 * values that pass through it, and its retries. Nothing here knows CQL, so a simulator can stand in
 * for Cassandra.
 */
package io.widerow.internal.store;
