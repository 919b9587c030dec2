/**
 * Joins the public API to the write, query and maintenance paths. {@link
 * io.widerow.internal.engine.TableOpener} assembles an {@link io.widerow.internal.engine.Engine}
 * for each open table, and every call on that table passes through it. Wide rows have no entities,
 * so they use {@link io.widerow.internal.engine.WideRowTable} instead.
 */
package io.widerow.internal.engine;
