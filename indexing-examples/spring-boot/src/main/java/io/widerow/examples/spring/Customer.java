package io.widerow.examples.spring;

import io.widerow.spring.WiderowIndex;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.cassandra.core.mapping.Table;

/** An account. No two share an email address, in any mix of cases. */
@Table("customers")
@WiderowIndex(name = "by_email", partitionBy = "email:ignore-case", unique = true)
@WiderowIndex(name = "by_city", partitionBy = "address.city", orderBy = "name")
public record Customer(
    @Id UUID id, String email, String name, Address address, @Version @Nullable Long version) {}
