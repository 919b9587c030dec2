/**
 * Index definitions and conditions bound to a table's columns. These are pure functions: from an
 * entity to its index keys, from a key to its partition, and from a condition to ranges of keys.
 */
package io.widerow.internal.index;
