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

/**
 * A change and its timestamp.
 *
 * @param expiresAt the second at which its cells expire, for a write that another client may
 *     replay; 0 if its TTL just counts from when it lands
 */
record TimedChange(Change change, long timestamp, long expiresAt) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Fixes the expiry, so that no copy of this write outlives the index rows of another. */
  TimedChange expiringFrom(long nowSeconds) {
    return new TimedChange(change, timestamp, change.ttl() == 0 ? 0 : nowSeconds + change.ttl());
  }

  /** With what is left of the TTL. */
  Change asOf(long nowSeconds) {
    return expiresAt == 0
        ? change
        : change.withTtl((int) Math.max(1, Math.min(change.ttl(), expiresAt - nowSeconds)));
  }

  /** Whether sending it now would bring an expired value back, which another entity may hold. */
  boolean isOverdue(WriteContext context) {
    return expiresAt != 0 && context.nowSeconds() > expiresAt + context.marginSeconds() / 4;
  }

  /** As a claim stores it, format 1: JSON, with values in base64. */
  Bytes encode() {
    ObjectNode json =
        JSON.createObjectNode()
            .put("kind", change.kind().name())
            .put("timestamp", timestamp)
            .put("key", change.key().encoded().toArray())
            .put("ttl", change.ttl())
            .put("expiresAt", expiresAt);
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

  static TimedChange decode(TableShape shape, Bytes stored) {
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

      EntityKey key = EntityKey.decode(shape, Bytes.wrap(json.path("key").binaryValue()));
      int ttl = json.path("ttl").asInt();
      return new TimedChange(
          new Change(Change.Kind.valueOf(json.path("kind").asText()), key, edits, ttl),
          json.path("timestamp").asLong(),
          json.path("expiresAt").asLong());
    } catch (IOException e) {
      throw new WiderowException("A claim of " + shape + " holds a damaged write");
    }
  }
}
