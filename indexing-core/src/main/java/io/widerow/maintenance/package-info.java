/**
 * Adding, building, verifying, repairing and dropping the indexes of a live table. Start at {@link
 * io.widerow.maintenance.Maintenance}; the other types are its arguments and results.
 *
 * @serial exclude
 */
package io.widerow.maintenance;
