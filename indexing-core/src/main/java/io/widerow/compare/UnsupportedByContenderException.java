package io.widerow.compare;

/** Says why a contender cannot do something. */
public final class UnsupportedByContenderException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnsupportedByContenderException(String why) {
    super(why);
  }
}
