package io.widerow.collection;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A schemaless item.
 *
 * @param id its key in the table
 * @param document its properties; the caller's own copy, so changing it writes nothing
 */
public record Item(String id, ObjectNode document) {}
