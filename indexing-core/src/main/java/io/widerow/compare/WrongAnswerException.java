package io.widerow.compare;

/** A contender's answer differs from a scan of the rows that it was given. */
public final class WrongAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswerException(String how) {
    super(how);
  }
}
