package io.widerow.internal.read;

import io.widerow.internal.entity.Cells;
import io.widerow.query.Group;
import org.jspecify.annotations.Nullable;

/**
 * One result of a query: an entity, or a group and one of its entities.
 *
 * @param bytes about how much memory it holds
 */
public record Result(Cells cells, long bytes, @Nullable Group group) {}
