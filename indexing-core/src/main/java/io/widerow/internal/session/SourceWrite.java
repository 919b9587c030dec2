package io.widerow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.entity.Names;
import io.widerow.internal.session.parser.Span;
import io.widerow.internal.session.parser.Target;
import io.widerow.internal.session.parser.Term;
import io.widerow.internal.session.parser.Token;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One write of the application's, with its values.
 *
 * @param statement the simple or bound statement that it is, or is part of
 * @param values those of all that statement's markers
 */
record SourceWrite(
    Statement<?> statement,
    String text,
    StatementText.Write write,
    List<@Nullable ByteBuffer> values) {
  boolean isPrepared() {
    return statement instanceof BoundStatement;
  }

  String textOf(Span span) {
    return text.substring(span.start(), span.end());
  }

  List<@Nullable ByteBuffer> valuesOf(Span span) {
    return values.subList(span.firstMarker(), Math.min(span.endMarker(), values.size()));
  }

  /** The integer or marker of a USING clause, unless there is none or it is unset. */
  @Nullable Long setting(@Nullable Term term, DataType type, String name) {
    if (!(term instanceof Term.Single single)) {
      return null;
    }
    boolean bound = single.token().kind() == Token.Kind.MARKER;
    Operand value =
        Operand.of(
            bound
                ? values.get(term.span().firstMarker())
                : Constants.serialize(type, single.token().text()));
    ByteBuffer bytes = value.bytes();
    if (value.isUnset()) {
      return null;
    } else if (type.equals(DataTypes.INT) && bound && bytes == null) {
      return 0L;
    } else if (bytes == null
        || bytes.remaining() != (type.equals(DataTypes.INT) ? Integer.BYTES : Long.BYTES)) {
      throw Refusals.invalid("Invalid " + name + " value");
    }
    return type.equals(DataTypes.INT)
        ? bytes.getInt(bytes.position())
        : bytes.getLong(bytes.position());
  }

  /** This write as a statement of its own, with markers in place of the {@code computed} terms. */
  CompletableFuture<BatchableStatement<?>> alone(CqlSession session, Map<Span, Operand> computed) {
    Target target = write.target();
    Map<Span, String> replacements = new TreeMap<>(Comparator.comparingInt(Span::start));
    computed.keySet().forEach(span -> replacements.put(span, "?"));
    if (write.keyspace() != null) {
      replacements.put(target.name(), Names.qualified(write.keyspace(), target.table()));
    }
    StringBuilder cql = new StringBuilder();
    List<@Nullable ByteBuffer> bound = new ArrayList<>();
    int position = target.write().start();
    int marker = target.write().firstMarker();
    for (Span span : replacements.keySet()) {
      cql.append(text, position, span.start())
          .append(' ')
          .append(replacements.get(span))
          .append(' ');
      bound.addAll(values.subList(marker, span.firstMarker()));
      Optional.ofNullable(computed.get(span)).ifPresent(value -> bound.add(value.bytes()));
      position = span.end();
      marker = span.endMarker();
    }
    Span rest = new Span(position, target.write().end(), marker, target.write().endMarker());
    bound.addAll(valuesOf(rest));
    return statementOf(session, cql + textOf(rest), bound, isPrepared());
  }

  /**
   * Only a prepared statement can have unset values, and one with literals is not worth preparing.
   */
  static CompletableFuture<BatchableStatement<?>> statementOf(
      CqlSession session, String cql, List<@Nullable ByteBuffer> values, boolean prepare) {
    if (!prepare) {
      return completedFuture(SimpleStatement.newInstance(cql, values.toArray()));
    }
    return session
        .prepareAsync(cql)
        .<BatchableStatement<?>>thenApply(
            prepared -> {
              BoundStatementBuilder builder = prepared.boundStatementBuilder();
              for (int i = 0; i < values.size(); i++) {
                builder = builder.setBytesUnsafe(i, values.get(i));
              }
              return builder.build();
            })
        .toCompletableFuture();
  }
}
