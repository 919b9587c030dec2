package io.widerow.examples.spring;

import java.util.UUID;
import org.springframework.data.cassandra.core.cql.Ordering;
import org.springframework.data.cassandra.core.cql.PrimaryKeyType;
import org.springframework.data.cassandra.core.mapping.CassandraType;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyClass;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyColumn;

/** A customer's orders share a partition, newest first. */
@PrimaryKeyClass
public record OrderKey(
    @PrimaryKeyColumn(name = "customer_id", type = PrimaryKeyType.PARTITIONED) UUID customerId,
    @PrimaryKeyColumn(name = "id", ordinal = 1, ordering = Ordering.DESCENDING)
        @CassandraType(type = CassandraType.Name.TIMEUUID)
        UUID id) {}
