package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.compare.RowModel;

/** The benchmark's entity, of about 100 bytes. Its name is unique. */
public record Member(long id, String category, String name, String note, long score) {
  static final String DEFINITION =
      "(id bigint PRIMARY KEY, category text, name text, note text, score bigint)";
  static final RowModel<Member> MODEL = new RowModel<>(Member.class, Member::of, Member::get);

  static Member of(Row row) {
    return new Member(
        row.getLong(0),
        requireNonNull(row.getString(1)),
        requireNonNull(row.getString(2)),
        requireNonNull(row.getString(3)),
        row.getLong(4));
  }

  private Object get(String column) {
    return switch (column) {
      case "id" -> id;
      case "category" -> category;
      case "name" -> name;
      case "note" -> note;
      case "score" -> score;
      default -> throw new IllegalArgumentException(column);
    };
  }
}
