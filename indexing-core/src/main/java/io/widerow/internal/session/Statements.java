package io.widerow.internal.session;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.widerow.internal.cql.Requests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Carries the application's options over to the statements that are sent. */
final class Statements {
  private static final Set<ConsistencyLevel> SINGLE =
      Set.of(ConsistencyLevel.ANY, ConsistencyLevel.ONE, ConsistencyLevel.LOCAL_ONE);
  private static final Set<ConsistencyLevel> QUORUMS =
      Set.of(ConsistencyLevel.LOCAL_QUORUM, ConsistencyLevel.QUORUM, ConsistencyLevel.EACH_QUORUM);

  private Statements() {}

  /** The statement is sent after the call has returned, when the caller may change its values. */
  static Statement<?> withValuesEncoded(Statement<?> statement, DriverContext context) {
    if (statement instanceof BatchStatement batch
        && Iterables.any(batch, SimpleStatement.class::isInstance)) {
      return batch
          .clear()
          .addAll(
              Streams.stream(batch)
                  .<BatchableStatement<?>>map(
                      child -> (BatchableStatement<?>) withValuesEncoded(child, context))
                  .toList());
    }
    if (!(statement instanceof SimpleStatement simple)) {
      return statement;
    }
    CodecRegistry codecs = context.getCodecRegistry();
    ProtocolVersion protocol = context.getProtocolVersion();
    if (simple.getNamedValues().isEmpty()) {
      return simple.setPositionalValues(
          new ArrayList<>(Conversions.encode(simple.getPositionalValues(), codecs, protocol)));
    }
    Map<CqlIdentifier, Object> named = new LinkedHashMap<>();
    Conversions.encode(simple.getNamedValues(), codecs, protocol)
        .forEach((name, value) -> named.put(CqlIdentifier.fromInternal(name), value));
    return simple.setNamedValuesWithIds(named);
  }

  static Statement<?> withOptionsOf(Statement<?> original, Statement<?> replacement) {
    Statement<?> statement =
        original.getExecutionProfile() != null
            ? replacement.setExecutionProfile(original.getExecutionProfile())
            : replacement.setExecutionProfileName(original.getExecutionProfileName());
    return statement
        .setConsistencyLevel(original.getConsistencyLevel())
        .setSerialConsistencyLevel(original.getSerialConsistencyLevel())
        .setCustomPayload(original.getCustomPayload())
        .setIdempotent(original.isIdempotent())
        .setTracing(original.isTracing())
        .setTimeout(original.getTimeout())
        .setNode(original.getNode());
  }

  /** Whether it asks for something that a request shared with other writes could not give. */
  static boolean hasOwnOptions(Statement<?> statement) {
    return statement.isTracing()
        || statement.getTimeout() != null
        || statement.getNode() != null
        || statement.getExecutionProfile() != null
        || statement.getExecutionProfileName() != null
        || !statement.getCustomPayload().isEmpty();
  }

  /** The level that the statement would have without the wrapper. */
  static ConsistencyLevel levelOf(Statement<?> statement, DriverContext context) {
    ConsistencyLevel own = statement.getConsistencyLevel();
    return own != null
        ? own
        : DefaultConsistencyLevel.valueOf(
            Conversions.resolveExecutionProfile(statement, context)
                .getString(DefaultDriverOption.REQUEST_CONSISTENCY));
  }

  /** A level that gives both what the application asked for and what the table's indexes need. */
  static ConsistencyLevel satisfying(ConsistencyLevel asked, Requests table) {
    ConsistencyLevel needed = table.levels().write();
    if (asked.equals(needed) || SINGLE.contains(asked)) {
      return needed;
    } else if (asked.isSerial()) {
      throw Refusals.invalid(
          asked + " is no level for a write; set it as the serial consistency level");
    } else if (QUORUMS.contains(asked) && QUORUMS.contains(needed)) {
      return table.replication().factors().size() > 1 ? ConsistencyLevel.EACH_QUORUM : needed;
    }
    return asked.equals(ConsistencyLevel.TWO) && QUORUMS.contains(needed)
        ? needed
        : ConsistencyLevel.ALL;
  }
}
