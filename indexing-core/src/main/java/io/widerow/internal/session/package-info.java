/**
 * A {@code CqlSession} that keeps indexes for the application's own statements. It works out which
 * entities a statement changes and how, and runs the usual write protocol with that statement as
 * the entity write.
 */
package io.widerow.internal.session;
