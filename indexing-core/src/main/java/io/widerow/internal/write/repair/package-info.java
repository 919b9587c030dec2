/**
 * Backfill, repair and read repair, which bring index rows in line with an entity without writing
 * it.
 */
package io.widerow.internal.write.repair;
