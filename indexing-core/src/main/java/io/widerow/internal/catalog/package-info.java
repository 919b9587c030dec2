/**
 * Which indexes a table has, and how clients come to agree on that. {@link
 * io.widerow.internal.catalog.Catalog} stores them by compare-and-set and checks them against the
 * schema. A {@link io.widerow.internal.catalog.Lease} lets a client rely on what it has read, and
 * tells whoever makes a change how long to wait for the others.
 */
package io.widerow.internal.catalog;
