package io.widerow.internal.session.parser;

/** The text is not a write that the parser knows. It may still be CQL of a later Cassandra. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SyntaxException(String reason) {
    super(reason);
  }
}
