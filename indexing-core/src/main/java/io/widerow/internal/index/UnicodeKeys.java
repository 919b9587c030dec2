package io.widerow.internal.index;

import com.ibm.icu.util.VersionInfo;
import io.widerow.index.Index;
import io.widerow.query.Condition;
import io.widerow.query.Expression;
import org.jspecify.annotations.Nullable;

/** Says which indexes have keys that come from Unicode data, and which version of that data. */
public final class UnicodeKeys {
  private UnicodeKeys() {}

  /**
   * The major version of the ICU on the class path. It fixes the version of Unicode and of the word
   * dictionaries, and a higher one is newer.
   */
  public static int version() {
    return VersionInfo.ICU_VERSION.getMajor();
  }

  /** Whether another {@link #version} could give an entity other keys in this index. */
  public static boolean usedBy(Index definition) {
    return definition.parts().stream().anyMatch(UnicodeKeys::usedBy)
        || usedBy(definition.condition());
  }

  private static boolean usedBy(@Nullable Condition condition) {
    if (condition instanceof Condition.Not not) {
      return usedBy(not.negated());
    }
    return condition instanceof Condition.Group group
        ? group.members().stream().anyMatch(UnicodeKeys::usedBy)
        : condition instanceof Condition.Comparison comparison && usedBy(comparison.subject());
  }

  private static boolean usedBy(Expression part) {
    return part.ignoresCase()
        || part.ignoresAccents()
        || part.selector() == Expression.Selector.WORDS;
  }
}
