/**
 * Everything that speaks CQL. {@link io.widerow.internal.cql.CqlStore} turns the protocols' reads
 * and mutations into statements, concurrent ones are packed into shared requests, and {@link
 * io.widerow.internal.cql.Requests} sends them, follows their pages and classifies their failures.
 */
package io.widerow.internal.cql;
