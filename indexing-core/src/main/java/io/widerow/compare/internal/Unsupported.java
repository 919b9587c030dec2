package io.widerow.compare.internal;

/** Says why a contender cannot do something. */
public final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unsupported(String why) {
    super(why);
  }
}
