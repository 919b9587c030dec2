/**
 * The write path. {@code Writer} admits a write and claims its unique values, {@code IndexedWriter}
 * runs it and starts its clean-up, and {@code WriteAttempt} has the steps that all protocols share.
 * The protocols are in the packages below, and {@code docs/promises.md} describes them.
 *
 * <p>A write is <em>answered</em> when its caller's future completes, which is before its clean-up.
 * A <em>view</em> is the table's indexes as a client's lease on the catalog shows them. A client
 * takes <em>turns</em>: it runs one operation with an intent on an entity at a time. A write's
 * <em>rivals</em> are the other writes whose intents are open, and it is <em>contested</em> if one
 * with the same or a later timestamp may have landed.
 */
package io.widerow.internal.write;
