package io.widerow.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.query.CassandraScrollPosition;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;

/**
 * Carries the place of a {@link Window} through a URL. A cursor is encrypted and authenticated, so
 * it is safe to give to a client and to take back.
 *
 * <pre>{@code
 * Window<Order> window = orders.findByStatus(status, Cursors.position(cursor), Limit.of(20));
 * String next = Cursors.next(window);
 * }</pre>
 */
public final class Cursors {
  /** Tells an index's cursor from a paging state of Cassandra's, which starts with a length. */
  private static final String MARK = "\0\0widerow:";

  /** In the position of a window, this parts the next cursor from the previous one. */
  private static final char SEPARATOR = ' ';

  private Cursors() {}

  /**
   * Gives the position from which a repository method continues. The method throws {@code
   * InvalidDataAccessApiUsageException} if the cursor is damaged or from another query.
   *
   * @param cursor what {@link #next} or {@link #previous} gave; null or empty for the first window
   * @return the position
   */
  public static ScrollPosition position(@Nullable String cursor) {
    return cursor == null || cursor.isEmpty()
        ? CassandraScrollPosition.initial()
        : CassandraScrollPosition.of(toPagingState(cursor));
  }

  /**
   * Gives the cursor of the window that follows.
   *
   * @param window the result of a repository method that an index answered
   * @return URL-safe text, or null after the last window
   * @throws IllegalArgumentException if Cassandra answered without an index, since its own paging
   *     state can be forged
   */
  public static @Nullable String next(Window<?> window) {
    return window.hasNext() ? cursorsOf(window).get(0) : null;
  }

  /**
   * Gives the cursor of the window that comes before.
   *
   * @param window the result of a repository method that an index answered
   * @return URL-safe text, or null for the first window and for an empty one
   * @throws IllegalArgumentException if Cassandra answered without an index
   */
  public static @Nullable String previous(Window<?> window) {
    return window.isEmpty() ? null : Strings.emptyToNull(cursorsOf(window).get(1));
  }

  /** The position of a window's last element, which also says what precedes the window. */
  static ScrollPosition endOfWindow(@Nullable String next, @Nullable String previous) {
    return position(
        (next == null ? PageReader.END : next) + SEPARATOR + Strings.nullToEmpty(previous));
  }

  private static List<String> cursorsOf(Window<?> window) {
    List<String> cursors =
        window.positionAt(window.size() - 1) instanceof CassandraScrollPosition position
                && !position.isInitial()
            ? cursorsIn(position.getPagingState())
            : List.of();
    checkArgument(cursors.size() == 2, "No index answered this query, so it has no cursor");
    return cursors;
  }

  static ByteBuffer toPagingState(String cursor) {
    return ByteBuffer.wrap((MARK + cursor).getBytes(UTF_8));
  }

  /** Null if the state is Cassandra's own. */
  static @Nullable String fromPagingState(ByteBuffer state) {
    List<String> cursors = cursorsIn(state);
    return cursors.isEmpty() ? null : cursors.get(0);
  }

  private static List<String> cursorsIn(ByteBuffer state) {
    String text = UTF_8.decode(state.duplicate()).toString();
    return text.startsWith(MARK)
        ? Splitter.on(SEPARATOR).limit(2).splitToList(text.substring(MARK.length()))
        : List.of();
  }
}
