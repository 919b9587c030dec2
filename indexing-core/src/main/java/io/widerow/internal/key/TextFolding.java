package io.widerow.internal.key;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.text.BreakIterator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Normalises text the same way in every locale, and so that prefixes stay prefixes. */
public final class TextFolding {
  private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}+");
  // Letters with a stroke, which Unicode does not decompose.
  private static final String STROKED = "ØøŁłĐđĦħ";
  private static final String UNSTROKED = "OoLlDdHh";

  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.is(' '))
          .precomputed();
  private static final Splitter SPACES = Splitter.on(' ').omitEmptyStrings();

  private TextFolding() {}

  public static String fold(String text, boolean ignoreCase, boolean ignoreAccents) {
    if (CharMatcher.ascii().matchesAllOf(text)) {
      return ignoreCase ? Ascii.toLowerCase(text) : text;
    }
    String folded = ignoreAccents ? withoutAccents(text) : text;
    // Down, up and down again brings ß, ẞ and SS together, and ς, σ and Σ.
    return ignoreCase ? lower(lower(folded).toUpperCase(Locale.ROOT)) : folded;
  }

  /** The words of {@code text} by the JDK's word breaks, without spaces and punctuation. */
  public static List<String> words(String text) {
    // The JDK takes ten times as long to find that only the spaces break such text.
    return PLAIN.matchesAllOf(text) ? SPACES.splitToList(text) : wordsByBreaks(text);
  }

  static List<String> wordsByBreaks(String text) {
    BreakIterator breaks = BreakIterator.getWordInstance(Locale.ROOT);
    breaks.setText(text);
    List<String> words = new ArrayList<>();
    int start = breaks.first();
    for (int end = breaks.next(); end != BreakIterator.DONE; end = breaks.next()) {
      // The JDK keeps "well-kept" whole, but people search for "kept".
      for (String word : Splitter.on('-').split(text.substring(start, end))) {
        if (word.codePoints().anyMatch(Character::isLetterOrDigit)) {
          words.add(word);
        }
      }
      start = end;
    }
    return words;
  }

  // By code point, because String.toLowerCase looks at a letter's neighbours.
  private static String lower(String text) {
    StringBuilder lower = new StringBuilder(text.length());
    text.codePoints().forEach(letter -> lower.appendCodePoint(Character.toLowerCase(letter)));
    return lower.toString();
  }

  private static String withoutAccents(String text) {
    char[] letters =
        ACCENTS
            .matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
            .replaceAll("")
            .toCharArray();
    for (int i = 0; i < letters.length; i++) {
      int stroked = STROKED.indexOf(letters[i]);
      if (stroked >= 0) {
        letters[i] = UNSTROKED.charAt(stroked);
      }
    }
    return new String(letters);
  }
}
