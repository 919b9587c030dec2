package io.widerow.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyPropertiesTest {
  private final Random random = new Random(1);

  static List<DataType> types() {
    return TestValues.TYPES;
  }

  @ParameterizedTest
  @MethodSource("types")
  void decodingReadsJustOnePartAndGivesAnEqualValue(DataType type) {
    for (int i = 0; i < 500; i++) {
      ByteBuffer value = TestValues.of(type, random);
      boolean descending = random.nextBoolean();
      Bytes key = KeyEncoding.encode(type, value, descending);
      KeyReader in = new KeyReader(key.concat(TestValues.bytes(3, random)));

      ByteBuffer decoded = KeyEncoding.decode(type, in, descending);

      assertThat(in.offset()).isEqualTo(key.length());
      assertThat(KeyEncoding.encode(type, decoded, descending)).isEqualTo(key);
      if (KeyEncoding.isLossless(type)) {
        assertThat(decoded).isEqualTo(value);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void noKeyStartsWithAnotherAndDescendingReversesTheOrder(DataType type) {
    TreeMap<Bytes, Bytes> descendingByAscending = new TreeMap<>();
    for (int i = 0; i < 500; i++) {
      ByteBuffer value = i == 0 ? null : TestValues.of(type, random);
      descendingByAscending.put(
          KeyEncoding.encode(type, value, false), KeyEncoding.encode(type, value, true));
    }

    for (Bytes key : descendingByAscending.keySet()) {
      assertThat(descendingByAscending.subMap(key, key.afterPrefix())).hasSize(1);
    }
    assertThat(List.copyOf(descendingByAscending.values()))
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void dynamicNumbersCompareAndDecodeByValue() {
    BigDecimal last = BigDecimal.ZERO;
    for (int i = 0; i < 5000; i++) {
      BigDecimal number = BigDecimal.valueOf(random.nextInt(-120, 121), random.nextInt(-2, 3));
      Bytes key = DynamicEncoding.encode(number);

      assertThat(Integer.signum(key.compareTo(DynamicEncoding.encode(last))))
          .isEqualTo(number.compareTo(last));
      assertThat((BigDecimal) DynamicEncoding.decode(new KeyReader(key)))
          .isEqualByComparingTo(number);
      last = number;
    }
  }

  @Test
  void thePiecesOfARangeAreNotEmptyAndCoverItExactly() {
    for (int i = 0; i < 5000; i++) {
      KeyRange range =
          new KeyRange(
              TestValues.bytes(random.nextInt(4), random),
              TestValues.bytes(random.nextInt(4), random));
      if (!range.isEmpty()) {
        int wanted = random.nextInt(1, 20);
        List<KeyRange> pieces = range.split(wanted);

        assertThat(pieces).hasSizeBetween(1, wanted).noneMatch(KeyRange::isEmpty);
        Bytes end = range.from();
        for (KeyRange piece : pieces) {
          assertThat(piece.from()).isEqualTo(end);
          end = piece.to();
        }
        assertThat(end).isEqualTo(range.to());
      }
    }
  }

  @Test
  void aRangeIsSplitEvenlyUnlessItHoldsOneKey() {
    assertThat(new KeyRange(Bytes.of(1), Bytes.of(2)).split(4))
        .extracting(KeyRange::to)
        .containsExactly(Bytes.of(1, 0x40), Bytes.of(1, 0x80), Bytes.of(1, 0xc0), Bytes.of(2));
    assertThat(KeyRange.only(Bytes.of(7)).split(16)).containsExactly(KeyRange.only(Bytes.of(7)));
  }
}
