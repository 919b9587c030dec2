package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Identifiers: how a caller's name finds a schema's, and how one is written in CQL. */
public final class Names {
  private Names() {}

  public static String quote(String identifier) {
    return CqlIdentifier.fromInternal(identifier).asCql(false);
  }

  public static String qualified(String keyspace, String table) {
    return quote(keyspace) + "." + quote(table);
  }

  /**
   * The position of {@code wanted}, or else of the one name that differs from it only in case and
   * underscores, as {@code first_name} does from {@code firstName}. Otherwise -1.
   */
  public static int indexOf(List<String> names, String wanted) {
    int exact = names.indexOf(wanted);
    if (exact >= 0) {
      return exact;
    }
    int[] alike =
        IntStream.range(0, names.size())
            .filter(i -> loose(names.get(i)).equals(loose(wanted)))
            .toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  public static List<String> fieldsOf(UserDefinedType type) {
    return Lists.transform(type.getFieldNames(), CqlIdentifier::asInternal);
  }

  /** The position of a field of {@code type}, which must exist. */
  public static int field(UserDefinedType type, String wanted) {
    int position = indexOf(fieldsOf(type), wanted);
    if (position < 0) {
      throw new InvalidInputException(
          "Type " + type.getName() + " has no field " + wanted + "; it has " + fieldsOf(type));
    }
    return position;
  }

  private static String loose(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
