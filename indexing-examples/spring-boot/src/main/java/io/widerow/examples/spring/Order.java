package io.widerow.examples.spring;

import io.widerow.spring.WiderowIndex;
import org.springframework.data.cassandra.core.mapping.Column;
import org.springframework.data.cassandra.core.mapping.PrimaryKey;
import org.springframework.data.cassandra.core.mapping.Table;

/** An order, whose total is in cents. The index covers it, so a page of orders is one request. */
@Table("orders")
@WiderowIndex(
    name = "by_status",
    partitionBy = "status",
    orderBy = "total:desc",
    coveringAll = true)
public record Order(
    @PrimaryKey OrderKey key, Status status, long total, @Column("ship_to") Address shipTo) {
  /** How far an order has come. */
  public enum Status {
    PLACED,
    SHIPPED
  }
}
