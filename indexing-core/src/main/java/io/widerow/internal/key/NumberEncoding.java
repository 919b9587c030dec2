package io.widerow.internal.key;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Numbers of any size, by value: a sign, a decimal exponent, then digit pairs. */
final class NumberEncoding {
  private static final int NEGATIVE = 1;
  private static final int ZERO = 2;
  private static final int POSITIVE = 3;
  private static final int EXPONENT_BYTES = 5;
  private static final long EXPONENT_BIAS = 1L << (8 * EXPONENT_BYTES - 1);

  private NumberEncoding() {}

  static void write(BigDecimal number, KeyWriter out) {
    out.put(ZERO + number.signum());
    if (number.signum() == 0) {
      return;
    }
    int start = out.length();
    String digits = number.unscaledValue().abs().toString();
    out.putFixed(EXPONENT_BIAS + digits.length() - number.scale(), EXPONENT_BYTES);
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    for (int i = 0; i < end; i += 2) {
      out.put(1 + 10 * (digits.charAt(i) - '0') + (i + 1 < end ? digits.charAt(i + 1) - '0' : 0));
    }
    out.put(KeyEncoding.END);
    if (number.signum() < 0) {
      out.invertFrom(start);
    }
  }

  static BigDecimal read(KeyReader in) {
    int sign = in.next();
    if (sign == POSITIVE) {
      return readMagnitude(in);
    } else if (sign != NEGATIVE) {
      return BigDecimal.ZERO;
    }
    in.flip();
    BigDecimal magnitude = readMagnitude(in);
    in.flip();
    return magnitude.negate();
  }

  private static BigDecimal readMagnitude(KeyReader in) {
    long exponent = in.nextFixed(EXPONENT_BYTES) - EXPONENT_BIAS;
    StringBuilder digits = new StringBuilder();
    for (int pair = in.next(); pair != KeyEncoding.END; pair = in.next()) {
      digits.append((pair - 1) / 10).append((pair - 1) % 10);
    }
    if (digits.charAt(digits.length() - 1) == '0') {
      digits.setLength(digits.length() - 1);
    }
    while (digits.length() - exponent < Integer.MIN_VALUE) {
      digits.append('0');
    }
    return new BigDecimal(new BigInteger(digits.toString()), (int) (digits.length() - exponent));
  }
}
