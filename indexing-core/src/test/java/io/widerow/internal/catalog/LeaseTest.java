package io.widerow.internal.catalog;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a client states in its lease, and how long a change waits for the leases that it finds. */
class LeaseTest {
  private static final Map<String, String> LEASES =
      Map.of("ana", "3 10000", "bo", "4 60000", "cy", "2 1000");

  @Test
  void aChangeWaitsForTheLongestLeaseFromBeforeIt() {
    assertThat(LeaseTable.longestBefore(LEASES, 5, null)).isEqualTo(ofSeconds(60));
    assertThat(LeaseTable.longestBefore(LEASES, 4, null)).isEqualTo(ofSeconds(10));
  }

  @Test
  void aChangeDoesNotWaitForClientsThatKnowOfItOrForItsOwn() {
    assertThat(LeaseTable.longestBefore(LEASES, 2, null)).isZero();
    assertThat(LeaseTable.longestBefore(LEASES, 4, "ana")).isEqualTo(ofSeconds(1));
    assertThat(LeaseTable.longestBefore(Map.of(), 4, null)).isZero();
  }

  @Test
  void aRevisionThatChangesNoViewIsStatedAtTheNextRenewal() {
    RevisionsInUse revisions = new RevisionsInUse(3, 0);
    assertThat(revisions.oldestAt(0)).isEqualTo(3);

    revisions.adopt(4);
    assertThat(revisions.oldestAt(1)).isEqualTo(4);
  }

  @Test
  void aReplacedViewIsStatedUntilItEnds() {
    RevisionsInUse revisions = new RevisionsInUse(3, 0);
    revisions.keepOldViewUntil(100);
    revisions.adopt(4);

    assertThat(revisions.oldestAt(99)).isEqualTo(3);
    assertThat(revisions.oldestAt(100)).isEqualTo(4);
  }

  @Test
  void theMonotonicClockMayOverflow() {
    RevisionsInUse revisions = new RevisionsInUse(3, Long.MAX_VALUE - 10);
    revisions.keepOldViewUntil(Long.MIN_VALUE + 10);
    revisions.adopt(4);

    assertThat(revisions.oldestAt(Long.MAX_VALUE)).isEqualTo(3);
    assertThat(revisions.oldestAt(Long.MIN_VALUE + 10)).isEqualTo(4);
  }

  @Test
  void aCatalogThatStartsAfreshMakesEveryChangeWait() {
    RevisionsInUse revisions = new RevisionsInUse(7, 0);
    assertThat(revisions.restartIfAhead(7)).isFalse();

    assertThat(revisions.restartIfAhead(1)).isTrue();
    assertThat(revisions.oldestAt(1)).isZero();
    assertThat(revisions.restartIfAhead(1)).isFalse();
  }
}
