/** An order service on Spring Data Cassandra. Its writing code knows nothing of the indexes. */
package io.widerow.examples.spring;
