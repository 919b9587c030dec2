/**
 * The announced protocol, for an index with several inputs, a multi-cell input, covered columns or
 * a primary-key column in the lead.
 */
package io.widerow.internal.write.announced;
