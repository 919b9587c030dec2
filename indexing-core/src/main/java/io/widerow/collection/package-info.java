/**
 * Tables that the library creates for you: {@link io.widerow.collection.WideRows} for groups and
 * timelines, and {@link io.widerow.collection.IndexedCollections} for JSON items that can be found
 * by any property. {@link io.widerow.Widerow} opens both.
 */
package io.widerow.collection;
