/**
 * How rows become Java objects. Records and maps need nothing from here. {@link
 * io.widerow.entity.EntityRow} is a row without a class of its own, and an {@link
 * io.widerow.entity.EntityMapper} maps any other class.
 */
package io.widerow.entity;
