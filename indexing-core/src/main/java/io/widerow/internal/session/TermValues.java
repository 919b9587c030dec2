package io.widerow.internal.session;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.CustomType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Containers;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.session.parser.Span;
import io.widerow.internal.session.parser.Term;
import io.widerow.internal.session.parser.Term.Bracket;
import io.widerow.internal.session.parser.Token;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the values of one write's terms. */
final class TermValues {
  private final SourceWrite write;
  private final CodecRegistry codecs;
  private final ServerValues server = new ServerValues();
  private final Map<Span, Operand> computed = new TreeMap<>(Comparator.comparingInt(Span::start));
  private int computations;

  TermValues(SourceWrite write, CodecRegistry codecs) {
    this.write = write;
    this.codecs = codecs;
  }

  ServerValues server() {
    return server;
  }

  /**
   * The terms that Cassandra has worked out, in the order of the text. The statement must be sent
   * with these values in their place, since a function may give another the next time.
   */
  Map<Span, Operand> computed() {
    return computed;
  }

  /** A value that is {@code needed} is UNKNOWN only until the server's values have been fetched. */
  Operand of(Term term, DataType type, boolean needed) {
    int before = computations;
    Operand value = evaluate(term, type, needed);
    if (computations > before) {
      computed.put(term.span(), value);
    }
    return value;
  }

  /** The same for a value of a JSON document. */
  Operand ofJson(@Nullable Object json, DataType type, boolean needed) {
    return JsonValues.of(json, type, (scalar, text) -> constant(scalar, text, needed));
  }

  private Operand evaluate(Term term, DataType type, boolean needed) {
    if (term instanceof Term.Single single) {
      return single(single.token(), type, needed);
    } else if (term instanceof Term.Group group && !(type instanceof CustomType)) {
      return group(group, type, needed);
    } else if (!needed) {
      return Operand.UNKNOWN;
    } else if (term instanceof Term.FromJson call) {
      Operand text = evaluate(call.argument(), DataTypes.TEXT, true);
      return text.bytes() == null ? text : ofJson(JsonValues.parse(text.bytes()), type, true);
    }
    computations++;
    return fromServer(term.span(), type);
  }

  private Operand fromServer(Span span, DataType type) {
    return server.get(type, write.textOf(span), write.valuesOf(span), span.start());
  }

  private Operand single(Token token, DataType type, boolean needed) {
    if (token.kind() == Token.Kind.MARKER) {
      Operand bound = Operand.of(write.values().get(token.span().firstMarker()));
      return needed && bound.bytes() != null ? checked(bound.bytes(), type) : bound;
    } else if (token.is("null")) {
      return Operand.NULL;
    } else if (needed && isNow(type, token.text())) {
      computations++;
    }
    ByteBuffer plain =
        Constants.fits(type, token.kind() == Token.Kind.STRING)
            ? Constants.serialize(type, token.text())
            : null;
    return plain != null
        ? Operand.of(plain)
        : needed ? fromServer(token.span(), type) : Operand.UNKNOWN;
  }

  private Operand constant(DataType type, String text, boolean needed) {
    ByteBuffer plain = Constants.serialize(type, text);
    if (plain != null || !needed) {
      return plain != null ? Operand.of(plain) : Operand.UNKNOWN;
    } else if (isNow(type, text)) {
      throw new InvalidInputException(
          "its JSON has \"now\" for a time in a key; give the time itself");
    }
    // The text cannot be bound, because Cassandra parses only literals.
    return server.get(type, requireNonNull(TypeCodecs.TEXT.format(text)), List.of(), 0);
  }

  /** This is the one constant whose value changes. */
  private static boolean isNow(DataType type, String text) {
    return type.equals(DataTypes.TIMESTAMP) && text.equalsIgnoreCase("now");
  }

  /** As Cassandra takes a bound value: it sorts a set or a map, though not one inside another. */
  private Operand checked(ByteBuffer bound, DataType type) {
    // The driver checks the type of a value only against a prepared statement.
    if (!write.isPrepared()) {
      try {
        codecs.codecFor(type).decode(bound.duplicate(), ProtocolVersion.DEFAULT);
      } catch (RuntimeException e) {
        throw Refusals.invalid("A bound value is not a valid " + type.asCql(false, true));
      }
    }
    boolean sorted = type instanceof SetType || type instanceof MapType;
    return Operand.of(sorted ? Containers.join(type, Serialized.split(type, bound)) : bound);
  }

  private Operand group(Term.Group group, DataType type, boolean needed) {
    List<Term> items = group.items();
    List<DataType> inner = Serialized.innerTypes(type);
    if (group.bracket() == Bracket.TUPLE && items.size() == 1 && !(type instanceof TupleType)) {
      return evaluate(items.get(0), type, needed);
    } else if (group.bracket() == Bracket.MAP && type instanceof UserDefinedType udt) {
      return fields(items, udt, needed);
    }
    boolean fits =
        switch (group.bracket()) {
          case LIST -> type instanceof ListType;
          case SET -> type instanceof SetType || (type instanceof MapType && items.isEmpty());
          case MAP -> type instanceof MapType;
          case TUPLE -> type instanceof TupleType && items.size() <= inner.size();
        };
    if (!fits) {
      throw Refusals.invalid("Invalid literal for a value of type " + type.asCql(false, true));
    }
    List<Operand> values = new ArrayList<>(items.size());
    for (Term item : items) {
      values.add(evaluate(item, inner.get(values.size() % inner.size()), needed));
    }
    return joined(type, values, needed);
  }

  /** Cassandra keeps any one of the values that a map literal gives for the same key. */
  private Operand joined(DataType type, List<Operand> items, boolean needed) {
    Operand value = Operand.join(type, items);
    if (!(type instanceof MapType)
        || value.isUnknown()
        || Serialized.split(type, value.bytes()).size() == items.size()) {
      return value;
    }
    computations += needed ? 1 : 0;
    return needed ? value : Operand.UNKNOWN;
  }

  private Operand fields(List<Term> items, UserDefinedType type, boolean needed) {
    List<Operand> values =
        new ArrayList<>(Collections.nCopies(type.getFieldTypes().size(), Operand.NULL));
    for (List<Term> field : Lists.partition(items, 2)) {
      if (!(field.get(0) instanceof Term.Single name)) {
        throw Refusals.invalid("Invalid literal for a value of type " + type.getName());
      }
      int position = SchemaNames.field(type, name.token().text());
      values.set(position, evaluate(field.get(1), type.getFieldTypes().get(position), needed));
    }
    return Operand.join(type, values);
  }
}
