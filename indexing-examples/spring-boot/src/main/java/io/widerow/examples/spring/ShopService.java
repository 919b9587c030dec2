package io.widerow.examples.spring;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import java.time.Instant;
import java.util.UUID;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.stereotype.Service;

/** Every write of the shop, each in another of the ways that Spring Data offers. */
@Service
class ShopService {
  private final CustomerRepository customers;
  private final OrderRepository orders;
  private final CassandraOperations template;

  ShopService(CustomerRepository customers, OrderRepository orders, CassandraOperations template) {
    this.customers = customers;
    this.orders = orders;
    this.template = template;
  }

  /** A conditional write, which fails if the version is stale or the email address is taken. */
  Customer save(Customer customer) {
    return customers.save(customer);
  }

  /** A logged batch writes the order and its receipt, or neither. */
  Order place(UUID customerId, long total) {
    Customer customer = customer(customerId);
    OrderKey key = new OrderKey(customerId, Uuids.timeBased());
    Order order = new Order(key, Order.Status.PLACED, total, customer.address());
    template
        .batchOps(BatchType.LOGGED)
        .insert(order, new Receipt(key.id(), Instant.now(), total))
        .execute();
    return order;
  }

  /** Raw CQL changes one column. */
  void ship(OrderKey key) {
    if (key.id().version() != 1 || !orders.existsById(key)) {
      throw new EmptyResultDataAccessException("There is no such order", 1);
    }
    template
        .getCqlOperations()
        .execute(
            "UPDATE orders SET status = 'SHIPPED' WHERE customer_id = ? AND id = ?",
            key.customerId(),
            key.id());
  }

  /** Raw CQL deletes a whole partition. */
  void close(UUID customerId) {
    Customer customer = customer(customerId);
    template.getCqlOperations().execute("DELETE FROM orders WHERE customer_id = ?", customerId);
    customers.delete(customer);
  }

  private Customer customer(UUID id) {
    return customers
        .findById(id)
        .orElseThrow(() -> new EmptyResultDataAccessException("There is no such customer", 1));
  }
}
