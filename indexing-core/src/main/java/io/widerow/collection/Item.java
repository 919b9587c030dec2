package io.widerow.collection;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A schemaless item. The document is the caller's own copy. */
public record Item(String id, ObjectNode document) {}
