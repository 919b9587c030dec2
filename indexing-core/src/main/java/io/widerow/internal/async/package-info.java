/**
 * Concurrency tools that know nothing of indexes: combinators for futures, limits on work in
 * flight, queues by key, and the clock and timers that the simulator replaces.
 */
package io.widerow.internal.async;
