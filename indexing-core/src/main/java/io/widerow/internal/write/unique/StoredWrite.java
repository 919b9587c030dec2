package io.widerow.internal.write.unique;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.widerow.error.WiderowException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.JsonTrees;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.write.shared.Write;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A write as a committed claim stores it: JSON, with bytes in base64. */
record StoredWrite(Write write, boolean replayable) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Bytes encode(Write write) {
    ObjectNode json =
        JSON.createObjectNode()
            .put("timestamp", write.timestamp())
            .put("claimedAt", write.claimedAt())
            .put("conditional", write.conditional())
            .put("replayable", write.isReplayable());
    ArrayNode changes = json.putArray("changes");
    for (Change change : write.changes()) {
      ArrayNode edits =
          changes
              .addObject()
              .put("kind", change.kind().name())
              .put("key", change.key().encoded().toArray())
              .put("ttl", change.ttl())
              .put("ttlIsDefault", change.ttlIsDefault())
              .putArray("edits");
      // Only what can be replayed is stored, and an opaque edit cannot.
      for (Change.Edit edit :
          Iterables.filter(
              change.edits(),
              some -> write.isReplayable() && some.operation() != Change.Operation.OPAQUE)) {
        edits
            .addObject()
            .put("column", edit.column().name())
            .put("operation", edit.operation().name())
            .set("value", JsonTrees.toJson(edit.value()));
      }
    }
    return Bytes.wrap(json.toString().getBytes(UTF_8));
  }

  static StoredWrite decode(TableShape shape, Bytes stored) {
    try {
      JsonNode json = JSON.readTree(stored.toArray());
      // Format 1 stored one change beside the timestamp, and the second at which it expires.
      boolean format1 = !json.has("changes");
      List<Change> changes = new ArrayList<>();
      for (JsonNode change : format1 ? List.of(json) : json.path("changes")) {
        changes.add(decode(shape, change));
      }
      boolean conditional = json.path("conditional").asBoolean();
      boolean replayable = json.path("replayable").asBoolean(!conditional);
      changes.removeIf(
          change -> replayable && change.kind() == Change.Kind.UPDATE && change.edits().isEmpty());
      long claimedAt =
          format1
              ? TimeUnit.SECONDS.toMicros(
                  json.path("expiresAt").asLong() - json.path("ttl").asInt())
              : json.path("claimedAt").asLong();
      return new StoredWrite(
          new Write(changes, json.path("timestamp").asLong(), conditional, null, claimedAt),
          replayable);
    } catch (IOException e) {
      throw new WiderowException("A claim of " + shape + " holds a damaged write");
    }
  }

  private static Change decode(TableShape shape, JsonNode json) throws IOException {
    List<Change.Edit> edits = new ArrayList<>();
    for (JsonNode edit : json.path("edits")) {
      JsonNode value = edit.path("value");
      Column column = shape.find(edit.path("column").asText());
      // A column that has been dropped since does not keep the rest from landing.
      if (column != null) {
        edits.add(
            new Change.Edit(
                column,
                Change.Operation.valueOf(edit.path("operation").asText()),
                value.isNull() ? null : ByteBuffer.wrap(value.binaryValue())));
      }
    }
    return new Change(
        Change.Kind.valueOf(json.path("kind").asText()),
        EntityKey.decode(shape, Bytes.wrap(json.path("key").binaryValue())),
        edits,
        json.path("ttl").asInt(),
        json.path("ttlIsDefault").asBoolean());
  }
}
