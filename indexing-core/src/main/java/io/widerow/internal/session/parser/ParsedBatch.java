package io.widerow.internal.session.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a batch that is given as text says around its writes. */
public record ParsedBatch(boolean logged, @Nullable Term timestamp) {
  /** {@code writes} are the targets in {@code text}, at least one. */
  public static ParsedBatch parse(String text, List<Target> writes) {
    Tokens head = new Tokens(text, new Span(0, writes.get(0).write().start(), 0, 0));
    head.expect("begin");
    boolean logged = !head.accept("unlogged");
    head.expect("batch");
    ParsedWrite.Using using = WriteParser.using(head);
    head.expectEnd();
    if (using.ttl() != null) {
      throw new SyntaxException("a batch takes no TTL");
    }
    for (int i = 1; i < writes.size(); i++) {
      between(text, writes.get(i - 1), writes.get(i).write().start()).expectEnd();
    }
    Tokens tail = between(text, writes.get(writes.size() - 1), text.length());
    tail.expect("apply", "batch");
    tail.expectEnd();
    return new ParsedBatch(logged, using.timestamp());
  }

  private static Tokens between(String text, Target before, int end) {
    return new Tokens(text, new Span(before.write().end(), end, 0, 0));
  }
}
