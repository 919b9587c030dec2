package io.widerow.internal.session.parser;

/** A stretch of a statement's text, and the numbers of the bind markers in it. Ends are open. */
public record Span(int start, int end, int firstMarker, int endMarker) {
  Span through(Span last) {
    return new Span(start, last.end, firstMarker, last.endMarker);
  }
}
