package io.widerow.internal.index;

import static io.widerow.internal.index.CoveredValues.MAX_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoveredValuesTest {
  private static List<ByteBuffer> ofSizes(Integer... sizes) {
    return Arrays.stream(sizes)
        .map(size -> size == null ? null : ByteBuffer.allocate(size))
        .toList();
  }

  @Test
  void valuesUpToTheLimitAreAPlainTuple() {
    List<ByteBuffer> values = ofSizes(4, null, 0, MAX_BYTES);

    ByteBuffer packed = CoveredValues.pack(values, 1);

    assertThat(packed).isEqualTo(Serialized.joinFields(values));
    assertThat(CoveredValues.omittedBytes(packed)).isZero();
  }

  @Test
  void theLargestValuesAreLeftOutUntilTheRestFitButNeverTheKey() {
    ByteBuffer packed = CoveredValues.pack(ofSizes(60_000, 9_000, null, 50_000, 10_000, 7), 1);

    assertThat(Serialized.splitFields(packed))
        .isEqualTo(ofSizes(60_000, 9_000, null, null, null, 7));
    assertThat(CoveredValues.omittedBytes(packed)).isEqualTo(60_000);
  }
}
