package io.widerow.examples.spring;

import java.util.Optional;
import java.util.UUID;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;

/** Indexes answer both methods, which Spring Data Cassandra alone refuses. */
interface CustomerRepository extends CassandraRepository<Customer, UUID> {
  Optional<Customer> findByEmailIgnoreCase(String email);

  Page<Customer> findByAddressCity(String city, Pageable page);
}
