package io.widerow.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TokenRangeTest {
  @Test
  void partsCoverTheRingWithoutGapOrOverlap() {
    assertThat(TokenRange.ALL.split(2))
        .containsExactly(new TokenRange(Long.MIN_VALUE, -1), new TokenRange(-1, Long.MAX_VALUE));
    long reached = Long.MIN_VALUE;
    for (TokenRange part : TokenRange.ALL.split(997)) {
      assertThat(part.after()).isEqualTo(reached);
      reached = part.upTo();
    }
    assertThat(reached).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aNarrowRangeGivesNoEmptyPart() {
    assertThat(new TokenRange(5, 7).split(10))
        .containsExactly(new TokenRange(5, 6), new TokenRange(6, 7));
  }

  @Test
  void aRangeThatWrapsIsRefused() {
    assertThatThrownBy(() -> new TokenRange(7, 5)).hasMessageContaining("must end above its start");
  }
}
