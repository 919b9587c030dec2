package io.widerow.internal.session;

import io.widerow.internal.entity.Change;
import io.widerow.internal.session.parser.ParsedWrite;
import io.widerow.internal.session.parser.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one write does to an indexed table.
 *
 * @param changes none for a TRUNCATE, or for a {@code range} whose rows have not been listed
 * @param range the rows of a partition delete or a range delete
 * @param timestamp that of its own USING clause
 * @param computed as {@link TermValues#computed}
 */
record PlannedWrite(
    SourceWrite source,
    IndexedView view,
    ParsedWrite parsed,
    List<Change> changes,
    @Nullable KeySelection range,
    @Nullable Long timestamp,
    Map<Span, Operand> computed) {

  PlannedWrite with(List<Change> listed) {
    return new PlannedWrite(source, view, parsed, listed, range, timestamp, computed);
  }

  boolean truncates() {
    return parsed.kind() == ParsedWrite.Kind.TRUNCATE;
  }
}
