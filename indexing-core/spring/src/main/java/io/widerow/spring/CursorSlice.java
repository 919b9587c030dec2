package io.widerow.spring;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.query.CassandraPageRequest;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;

/** A slice whose neighbours on both sides are reached by cursor. */
final class CursorSlice<T> extends SliceImpl<T> {
  private static final long serialVersionUID = 1;

  private final @Nullable String next;
  private final @Nullable String previous;

  CursorSlice(List<T> items, Pageable pageable, @Nullable String next, @Nullable String previous) {
    super(
        items,
        CassandraPageRequest.of(pageable, next == null ? null : Cursors.toPagingState(next)),
        next != null);
    this.next = next;
    this.previous = previous;
  }

  /** The first slice starts from the top, so that it also has the rows that were added there. */
  @Override
  public Pageable previousPageable() {
    if (!hasPrevious()) {
      return Pageable.unpaged();
    }
    Pageable numbered = PageRequest.of(getNumber() - 1, getSize(), getSort());
    return previous == null || getNumber() == 1
        ? numbered
        : CassandraPageRequest.of(numbered, Cursors.toPagingState(previous));
  }

  @Override
  public <U> Slice<U> map(Function<? super T, ? extends U> converter) {
    return new CursorSlice<>(getConvertedContent(converter), getPageable(), next, previous);
  }
}
