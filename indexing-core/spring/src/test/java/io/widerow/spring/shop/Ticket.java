package io.widerow.spring.shop;

import static org.springframework.data.cassandra.core.cql.PrimaryKeyType.PARTITIONED;

import io.widerow.spring.WiderowIndex;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyColumn;
import org.springframework.data.cassandra.core.mapping.Table;

/** An entity with two clustering columns, and a title that two indexes compare differently. */
@Table("tickets")
@WiderowIndex(name = "by_day", partitionBy = "day", orderBy = "title")
@WiderowIndex(name = "by_title", partitionBy = "title:ignore-case")
public record Ticket(
    @PrimaryKeyColumn(type = PARTITIONED) int venue,
    @PrimaryKeyColumn(ordinal = 1) int day,
    @PrimaryKeyColumn(ordinal = 2) int seat,
    String title,
    String holder) {}
