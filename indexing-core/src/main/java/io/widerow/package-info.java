/**
 * Secondary indexes for Apache Cassandra, kept by the client.
 *
 * <p>Start at {@link io.widerow.Widerow}, which opens an {@link io.widerow.IndexedTable}. Declare
 * indexes with {@link io.widerow.index.Index}, and query them with {@link
 * io.widerow.query.Condition}. Packages under {@code io.widerow.internal} are not API, and may
 * change in any release.
 */
package io.widerow;
