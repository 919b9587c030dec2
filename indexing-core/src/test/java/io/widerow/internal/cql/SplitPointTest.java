package io.widerow.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.key.KeyEncoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SplitPointTest {
  @Test
  void cutsRiseInTheOrderOfTheirTypeHoweverDeepTheSplitGoes() {
    Random random = new Random(1);
    for (DataType type :
        List.of(
            DataTypes.BLOB,
            DataTypes.ASCII,
            DataTypes.TEXT,
            DataTypes.TINYINT,
            DataTypes.SMALLINT,
            DataTypes.INT,
            DataTypes.DATE,
            DataTypes.BIGINT,
            DataTypes.TIMESTAMP,
            DataTypes.TIME,
            DataTypes.VARINT,
            DataTypes.UUID,
            DataTypes.TIMEUUID)) {
      assertThat(SplitPoint.between(type, null, null)).as(type.toString()).hasSize(17);
      for (int descent = 0; descent < 10; descent++) {
        List<SplitPoint> bounds = Arrays.asList(null, null);
        for (int depth = 0; depth < 20; depth++) {
          List<SplitPoint> cuts = new ArrayList<>(bounds);
          cuts.addAll(1, SplitPoint.between(type, bounds.get(0), bounds.get(1)));
          assertThat(
                  cuts.stream()
                      .filter(Objects::nonNull)
                      .map(cut -> KeyEncoding.encode(type, cut.value(), false))
                      .toList())
              .as(type.toString())
              .isSorted()
              .doesNotHaveDuplicates();
          int gap = random.nextInt(cuts.size() - 1);
          bounds = cuts.subList(gap, gap + 2);
        }
      }
    }
  }

  @Test
  void aTypeWithoutDigitsCannotBeCut() {
    assertThat(SplitPoint.between(DataTypes.DOUBLE, null, null)).isEmpty();
  }
}
