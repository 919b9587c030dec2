package io.widerow.internal.key;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.text.UnicodeSet.SpanCondition;
import com.ibm.icu.text.UnicodeSetSpanner;
import com.ibm.icu.util.ULocale;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits text into words. A word is a run of letters, digits and combining marks, which ICU's word
 * breaks divide further in scripts that are written without spaces.
 *
 * <p>Unicode's rules alone would keep "foo.bar" and "l'eau" whole, but people search for their
 * parts, so all punctuation separates words.
 */
public final class Words {
  private static final Splitter ASCII_WORDS =
      Splitter.on(
              CharMatcher.inRange('a', 'z')
                  .or(CharMatcher.inRange('A', 'Z'))
                  .or(CharMatcher.inRange('0', '9'))
                  .negate()
                  .precomputed())
          .omitEmptyStrings();

  private Words() {}

  /** The words of {@code text} in order, each in normalisation form C. */
  public static List<String> of(String text) {
    return CharMatcher.ascii().matchesAllOf(text)
        ? ASCII_WORDS.splitToList(text)
        : Unicode.words(text);
  }

  /** A class of its own, so that ASCII text never loads ICU's tables. */
  static final class Unicode {
    // U+02B9 to U+02BF are letters to Unicode, but people type them and apostrophes for each other.
    private static final UnicodeSet LETTERS_AND_DIGITS =
        new UnicodeSet("[[:Letter:][:Number:]-[\\u02b9-\\u02bf]]").freeze();
    private static final UnicodeSet WORD_CHARACTERS =
        new UnicodeSet("[:Mark:]").addAll(LETTERS_AND_DIGITS).freeze();

    // Soft hyphens, joiners and the like. The zero-width space stays, since it separates words.
    private static final UnicodeSetSpanner INVISIBLE =
        new UnicodeSetSpanner(
            new UnicodeSet("[[:Default_Ignorable_Code_Point:]-[\\u200b]]").freeze());

    private Unicode() {}

    static List<String> words(String given) {
      String text =
          TextFolding.normalize(Normalizer2.getNFCInstance(), INVISIBLE.deleteFrom(given));
      BreakIterator breaks = BreakIterator.getWordInstance(ULocale.ROOT);
      List<String> words = new ArrayList<>();
      int end = 0;
      while (end < text.length()) {
        int start = LETTERS_AND_DIGITS.span(text, end, SpanCondition.NOT_CONTAINED);
        end = WORD_CHARACTERS.span(text, start, SpanCondition.SIMPLE);
        divide(text.substring(start, end), breaks, words);
      }
      return words;
    }

    private static void divide(String run, BreakIterator breaks, List<String> words) {
      breaks.setText(run);
      int start = breaks.first();
      for (int end = breaks.next(); end != BreakIterator.DONE; end = breaks.next()) {
        words.add(run.substring(start, end));
        start = end;
      }
    }
  }
}
