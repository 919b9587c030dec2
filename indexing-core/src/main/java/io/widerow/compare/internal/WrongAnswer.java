package io.widerow.compare.internal;

/** A contender's answer differs from a scan of the rows that it was given. */
public final class WrongAnswer extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswer(String how) {
    super(how);
  }
}
