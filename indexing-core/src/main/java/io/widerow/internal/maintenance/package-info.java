/**
 * The work behind {@link io.widerow.maintenance.Maintenance}. {@link
 * io.widerow.internal.maintenance.TableMaintenance} hands each task to {@code Build}, {@code Drop},
 * {@code Audit} (verify and repair) or {@code Inspector}. Tables are read by token range, through
 * {@code ParallelScan}.
 */
package io.widerow.internal.maintenance;
