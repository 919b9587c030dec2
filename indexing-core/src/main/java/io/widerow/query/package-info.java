/**
 * Queries: conditions and orders as immutable data, and the results that they give.
 *
 * <p>Start at {@link io.widerow.query.Condition#where(String)}, and give the condition to a table's
 * {@code find}, which returns a {@link io.widerow.query.Find}.
 */
package io.widerow.query;
