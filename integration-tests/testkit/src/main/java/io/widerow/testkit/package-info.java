/**
 * Real Apache Cassandra for tests. {@link io.widerow.testkit.CassandraExtension} gives a JUnit
 * class a fresh keyspace. Beneath it, a {@link io.widerow.testkit.Cluster} runs in Testcontainers
 * if Docker answers, and otherwise in child JVMs.
 */
package io.widerow.testkit;
