package io.widerow.internal.key;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.Transliterator;
import com.ibm.icu.text.UnicodeSet;

/**
 * Removes differences of case and accents from text. All character data comes from ICU, so the
 * result is the same in every locale and on every JDK.
 */
public final class TextFolding {
  // Unicode expects at most 30 marks on a letter in real text.
  private static final int MAX_MARKS = 256;

  private TextFolding() {}

  /** The text in normalisation form C and without what is ignored; unchanged if nothing is. */
  public static String fold(String text, boolean ignoreCase, boolean ignoreAccents) {
    if (!(ignoreCase || ignoreAccents) || CharMatcher.ascii().matchesAllOf(text)) {
      return ignoreCase ? Ascii.toLowerCase(text) : text;
    }
    return foldUnicode(text, ignoreCase, ignoreAccents);
  }

  static String foldUnicode(String text, boolean ignoreCase, boolean ignoreAccents) {
    String folded = normalize(Normalizer2.getNFDInstance(), text);
    if (ignoreCase) {
      folded = withoutCase(folded);
    }
    if (ignoreAccents) {
      // Some small letters, such as small capitals, have a capital as their plain form.
      folded = ignoreCase ? Ascii.toLowerCase(Accents.remove(folded)) : Accents.remove(folded);
    }
    // Composing again keeps "e" from being a prefix of an accented "e".
    return normalize(Normalizer2.getNFCInstance(), folded);
  }

  /** Sorting the marks on a letter takes quadratic time, so an absurd run is taken in pieces. */
  static String normalize(Normalizer2 form, String text) {
    if (text.length() <= MAX_MARKS) {
      return form.normalize(text);
    }
    StringBuilder normal = new StringBuilder(text.length());
    int start = 0;
    int marks = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      marks = form.hasBoundaryBefore(text.codePointAt(at)) ? 0 : marks + 1;
      if (marks > MAX_MARKS) {
        normal.append(form.normalize(text.substring(start, at)));
        start = at;
        marks = 1;
      }
    }
    return normal.append(form.normalize(text.substring(start))).toString();
  }

  /** Simple case folding maps one letter to one letter, so a sharp s does not become "ss". */
  private static String withoutCase(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    // Marks are skipped because Unicode folds one of them, the iota subscript, into a letter.
    text.codePoints()
        .map(point -> UCharacter.getCombiningClass(point) == 0 ? foldCase(point) : point)
        .forEach(folded::appendCodePoint);
    return folded.toString();
  }

  private static int foldCase(int point) {
    return UCharacter.foldCase(point, UCharacter.FOLD_CASE_DEFAULT);
  }

  /** A class of its own, so that only indexes that ignore accents load these tables. */
  private static final class Accents {
    // The marks of Thai, Japanese and the Indic scripts are left out: they are part of the
    // spelling.
    private static final UnicodeSet MARKS =
        new UnicodeSet(
                "[[:Block=Combining_Diacritical_Marks:]"
                    + "[:Block=Combining_Diacritical_Marks_Extended:]"
                    + "[:Block=Combining_Diacritical_Marks_Supplement:]"
                    + "[[:Nonspacing_Mark:]&[[:scx=Hebrew:][:scx=Arabic:]]]]")
            .freeze();

    private static final ImmutableMap<Integer, String> PLAIN_LETTERS = plainLetters();

    /** Latin letters that do not decompose, such as those with a stroke, and their ASCII forms. */
    private static ImmutableMap<Integer, String> plainLetters() {
      Transliterator toAscii = Transliterator.getInstance("Latin-ASCII");
      ImmutableMap.Builder<Integer, String> letters = ImmutableMap.builder();
      for (String letter : new UnicodeSet("[[:Latin:]&[:Letter:]&[:NFD_QC=Yes:]-[:ASCII:]]")) {
        letters.put(letter.codePointAt(0), toAscii.transliterate(letter));
      }
      return letters.buildOrThrow();
    }

    static String remove(String decomposed) {
      StringBuilder plain = new StringBuilder(decomposed.length());
      for (int point : decomposed.codePoints().toArray()) {
        String letter = PLAIN_LETTERS.get(point);
        if (letter != null) {
          plain.append(letter);
        } else if (!MARKS.contains(point)) {
          plain.appendCodePoint(point);
        }
      }
      return plain.toString();
    }
  }
}
