package io.widerow.examples.spring;

import java.util.List;
import java.util.UUID;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;

/** The table answers the first method, and an index the second. */
interface OrderRepository extends CassandraRepository<Order, OrderKey> {
  List<Order> findByKeyCustomerId(UUID customerId);

  Window<Order> findByStatusOrderByTotalDesc(Order.Status status, ScrollPosition from, Limit size);
}
