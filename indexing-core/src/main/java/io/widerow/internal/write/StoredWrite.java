package io.widerow.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.error.WiderowException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.JsonTrees;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A committed write as a claim stores it, format 1: JSON, with values in base64. */
record StoredWrite(Change change, long timestamp) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Bytes encode(Change change, long timestamp, long nowSeconds) {
    ObjectNode json =
        JSON.createObjectNode()
            .put("kind", change.kind().name())
            .put("timestamp", timestamp)
            .put("key", change.key().encoded().toArray())
            .put("expiresAt", change.ttl() == 0 ? 0 : nowSeconds + change.ttl());
    ArrayNode edits = json.putArray("edits");
    for (Change.Edit edit : change.edits()) {
      edits
          .addObject()
          .put("column", edit.column().name())
          .put("operation", edit.operation().name())
          .set("value", JsonTrees.toJson(edit.value()));
    }
    return Bytes.wrap(json.toString().getBytes(UTF_8));
  }

  /** With what is left of the TTL, so that a replay does not prolong the entity. */
  static StoredWrite decode(TableShape shape, Bytes stored, long nowSeconds) {
    try {
      JsonNode json = JSON.readTree(stored.toArray());
      List<Change.Edit> edits = new ArrayList<>();
      for (JsonNode edit : json.path("edits")) {
        JsonNode value = edit.path("value");
        edits.add(
            new Change.Edit(
                shape.column(edit.path("column").asText()),
                Change.Operation.valueOf(edit.path("operation").asText()),
                value.isNull() ? null : ByteBuffer.wrap(value.binaryValue())));
      }
      long expiresAt = json.path("expiresAt").asLong();
      EntityKey key = EntityKey.decode(shape, Bytes.wrap(json.path("key").binaryValue()));
      int ttl = expiresAt == 0 ? 0 : (int) Math.max(1, expiresAt - nowSeconds);
      return new StoredWrite(
          new Change(Change.Kind.valueOf(json.path("kind").asText()), key, edits, ttl),
          json.path("timestamp").asLong());
    } catch (IOException e) {
      throw new WiderowException("A claim of " + shape + " holds a damaged write");
    }
  }
}
