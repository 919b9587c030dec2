package io.widerow.spring;

import static com.google.common.base.Preconditions.checkState;

import io.widerow.entity.EntityRow;
import io.widerow.error.NoIndexException;
import io.widerow.query.Find;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.query.CassandraPageRequest;
import org.springframework.data.cassandra.core.query.CassandraScrollPosition;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Window;
import org.springframework.data.repository.query.ParametersParameterAccessor;

/**
 * Which of a query's results one call asks for.
 *
 * @param pageable the caller's, or unpaged
 * @param state the paging state to continue from
 * @param most the cap of {@code Top} or {@code Limit}; for a window, its size
 */
record Paging(Pageable pageable, @Nullable ByteBuffer state, long most) {
  /** The driver's default page size, which Spring Data's own windows have. */
  private static final int DEFAULT_WINDOW = 5000;

  static Paging of(ParametersParameterAccessor arguments, Limit top) {
    var parameters = arguments.getParameters();
    Limit limit =
        parameters.hasLimitParameter() && arguments.getLimit().isLimited()
            ? arguments.getLimit()
            : top;
    long most = limit.isLimited() ? limit.max() : Long.MAX_VALUE;
    Pageable pageable =
        parameters.hasPageableParameter() ? arguments.getPageable() : Pageable.unpaged();
    if (parameters.hasScrollPositionParameter()) {
      return new Paging(
          pageable,
          stateOf(arguments.getScrollPosition()),
          limit.isLimited() ? most : DEFAULT_WINDOW);
    }
    return new Paging(
        pageable,
        pageable instanceof CassandraPageRequest request ? request.getPagingState() : null,
        most);
  }

  private static @Nullable ByteBuffer stateOf(@Nullable ScrollPosition position) {
    if (position == null || position.isInitial()) {
      return null;
    } else if (position instanceof CassandraScrollPosition cassandra) {
      return cassandra.getPagingState();
    }
    throw new NoIndexException("An index continues from a window's own position, and no other");
  }

  /** Whether an index gave the state, which must then never be sent to Cassandra. */
  boolean continuesIndex() {
    return state != null && Cursors.fromPagingState(state) != null;
  }

  /** Whether Cassandra gave the state, as it does while an index is being built. */
  boolean continuesCassandra() {
    return state != null && !continuesIndex();
  }

  PageReader reader(Find<EntityRow> find) {
    String cursor = state == null ? null : Cursors.fromPagingState(state);
    long left = Math.max(0, most - offset());
    int size =
        (int) Math.min(left, pageable.isPaged() ? pageable.getPageSize() : Integer.MAX_VALUE);
    return new PageReader(find, cursor, cursor == null ? offset() : 0, size);
  }

  private long offset() {
    return pageable.isPaged() ? pageable.getOffset() : 0;
  }

  Slice<Object> slice(List<Object> items, PageReader read) {
    if (pageable.isUnpaged()) {
      return new SliceImpl<>(items, pageable, false);
    }
    return new CursorSlice<>(
        items, pageable, offset() + items.size() < most ? read.next() : null, read.previous());
  }

  static Window<Object> window(List<Object> items, PageReader read) {
    ScrollPosition end = Cursors.endOfWindow(read.next(), read.previous());
    int last = items.size() - 1;
    return Window.from(
        items,
        index -> {
          checkState(index == last, "Only the last element of a window has a position");
          return end;
        },
        last >= 0 && read.next() != null);
  }

  /** The total if the rows that were read show it, and otherwise null. */
  @Nullable Long totalOf(PageReader read) {
    boolean showsEnd = read.next() == null && (!read.rows().isEmpty() || offset() == 0);
    return state == null && showsEnd ? offset() + read.rows().size() : null;
  }

  /** A page moves by number, in both directions, which a CassandraPageRequest refuses. */
  PageImpl<Object> page(List<Object> items, long total) {
    Pageable numbered =
        pageable instanceof CassandraPageRequest
            ? PageRequest.of(pageable.getPageNumber(), pageable.getPageSize(), pageable.getSort())
            : pageable;
    return new PageImpl<>(items, numbered, total);
  }
}
