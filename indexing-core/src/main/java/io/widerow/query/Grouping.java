package io.widerow.query;

/**
 * A query whose matches are to be grouped. Groups are results like any others: they can be listed,
 * streamed, paged, limited, reversed and counted. They come in ascending order of the first column,
 * and are summed one at a time as the index is read, so memory does not grow with their number. A
 * page of groups has no scan budget.
 *
 * <pre>{@code
 * List<Group> days = orders.find(where("store").is(3)).groupBy("day").totals("amount").list();
 * }</pre>
 */
public interface Grouping {
  /** {@return a query of the groups, each with the number of its matches} */
  Find<Group> counts();

  /**
   * Also totals a column in each group.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return a query of the groups
   */
  Find<Group> totals(String path);
}
