/**
 * The read path. A {@code Planner} turns a query into ranges of index keys, and a {@code Scan}
 * pages through them. Its rows come from a {@code Merge} of partitions, an {@code
 * IndexIntersection} or {@code NearestRows}, and a {@code Checker} decides which are results.
 *
 * <p>A row's <em>position</em> is a byte string that sorts as the results do, and is what a cursor
 * holds. It is usually the row's key without the parts that the query fixes.
 */
package io.widerow.internal.read;
