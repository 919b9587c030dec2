package io.widerow.examples.spring;

import java.time.Instant;
import java.util.UUID;
import org.springframework.data.cassandra.core.mapping.PrimaryKey;
import org.springframework.data.cassandra.core.mapping.Table;

/** What the accounts keep of an order, also after its customer has left. It has no index. */
@Table("receipts")
public record Receipt(@PrimaryKey("order_id") UUID orderId, Instant issued, long total) {}
