package io.widerow.internal.key;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.UnicodeSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folding and words, as docs/key-encoding.md specifies them. */
class TextTest {
  private static final Normalizer2 NFD = Normalizer2.getNFDInstance();

  @ParameterizedTest
  @CsvSource({
    "Straße STRAẞE, true, false, straße straße",
    "ΟΔΟΣ οδος, true, false, οδοσ οδοσ",
    "ᾼ, true, false, ᾳ",
    "Iı İ, true, false, iı i\u0307",
    "RENE\u0301E, true, false, renée",
    "Rene\u0301e, false, false, Rene\u0301e",
    "São Łódź, false, true, Sao Lodz",
    "İzmir Diyarbakır Gießen Ærø, true, true, izmir diyarbakir giessen aero",
    "שָׁלוֹם, false, true, שלום",
    "が 한 ไม่, true, true, が 한 ไม่"
  })
  void textIsFoldedAsSpecified(
      String text, boolean ignoreCase, boolean ignoreAccents, String folded) {
    assertThat(TextFolding.fold(text, ignoreCase, ignoreAccents)).isEqualTo(folded);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "A well-kept inn, isn't it? 3.5!|A well kept inn isn t it 3 5",
        "foo.bar snake_case a@b|foo bar snake case a b",
        "l'école l’école lʼécole|l école l école l école",
        "nord‐est nord–est nord\u200best|nord est nord est nord est",
        "cafe\u0301 Donau\u00adschiff 😀|café Donauschiff",
        "ฉันรักภาษาไทย|ฉัน รัก ภาษา ไทย"
      })
  void wordsAreSplitAsSpecified(String text, String words) {
    assertThat(Words.of(text)).isEqualTo(Splitter.on(' ').splitToList(words));
  }

  @Test
  void theAsciiPathsAgreeWithIcu() {
    Random random = new Random(7);
    for (int i = 0; i < 5000; i++) {
      String text =
          random.ints(random.nextInt(16), 0, 128).mapToObj(Character::toString).collect(joining());
      assertThat(Words.of(text)).as(text).isEqualTo(Words.Unicode.words(text));
      boolean ignoreCase = random.nextBoolean();
      boolean ignoreAccents = random.nextBoolean();
      assertThat(TextFolding.fold(text, ignoreCase, ignoreAccents))
          .isEqualTo(TextFolding.foldUnicode(text, ignoreCase, ignoreAccents));
    }
  }

  @Test
  void marksAreSortedInPiecesOf256SoThatALongRunTakesLinearTime() {
    String sorted = "\u0316".repeat(128) + "\u0315".repeat(128);

    assertThat(TextFolding.fold("X" + "\u0315\u0316".repeat(128 * 50), true, false))
        .isEqualTo("x" + sorted.repeat(50));
    assertThat(TextFolding.fold("E\u0301".repeat(999), true, false)).isEqualTo("é".repeat(999));
  }

  @Test
  void everyLetterFoldsLikeItsOtherCaseAndItsDecomposition() {
    for (String letter : new UnicodeSet("[[:Letter:]&[[:Cased:][:NFD_QC=No:]]]")) {
      String otherCase = Character.toString(UCharacter.foldCase(letter.codePointAt(0), true));
      for (boolean ignoreAccents : List.of(false, true)) {
        String folded = TextFolding.fold(letter, true, ignoreAccents);
        for (String same : List.of(otherCase, NFD.normalize(letter), folded)) {
          assertThat(TextFolding.fold(same, true, ignoreAccents)).as(letter).isEqualTo(folded);
        }
      }
    }
  }
}
