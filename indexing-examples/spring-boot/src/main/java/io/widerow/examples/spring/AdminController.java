package io.widerow.examples.spring;

import static org.springframework.http.HttpStatus.BAD_REQUEST;

import io.widerow.spring.Cursors;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** What the staff do, across all customers. */
@RestController
@RequestMapping("/admin")
class AdminController {
  private static final int MAX_PAGE_SIZE = 100;

  /** A cursor is null where there is no such page. */
  record Orders(List<Order> items, @Nullable String next, @Nullable String previous) {}

  record Customers(List<Customer> items, long total) {}

  private final ShopService shop;
  private final CustomerRepository customers;
  private final OrderRepository orders;

  AdminController(ShopService shop, CustomerRepository customers, OrderRepository orders) {
    this.shop = shop;
    this.customers = customers;
    this.orders = orders;
  }

  /** Pages by cursor, at the same cost for every page. */
  @GetMapping("/orders")
  Orders orders(
      @RequestParam Order.Status status,
      @RequestParam(defaultValue = "20") int size,
      @RequestParam(required = false) @Nullable String cursor) {
    Window<Order> window =
        orders.findByStatusOrderByTotalDesc(
            status, Cursors.position(cursor), Limit.of(checked(size)));
    return new Orders(window.getContent(), Cursors.next(window), Cursors.previous(window));
  }

  @PostMapping("/orders/{customerId}/{id}/ship")
  void ship(@PathVariable UUID customerId, @PathVariable UUID id) {
    shop.ship(new OrderKey(customerId, id));
  }

  /** Pages by number, with a total, which suits short lists. */
  @GetMapping(path = "/customers", params = "city")
  Customers customers(
      @RequestParam String city,
      @RequestParam(defaultValue = "20") int size,
      @RequestParam(defaultValue = "0") int page) {
    if (page < 0) {
      throw new ResponseStatusException(BAD_REQUEST, "page must not be negative");
    }
    Page<Customer> found =
        customers.findByAddressCity(city, PageRequest.of(page, checked(size), Sort.by("name")));
    return new Customers(found.getContent(), found.getTotalElements());
  }

  @GetMapping(
      path = "/customers",
      params = {"email", "!city"})
  ResponseEntity<Customer> customer(@RequestParam String email) {
    return ResponseEntity.of(customers.findByEmailIgnoreCase(email));
  }

  private static int checked(int size) {
    if (size < 1 || size > MAX_PAGE_SIZE) {
      throw new ResponseStatusException(BAD_REQUEST, "size must be from 1 to " + MAX_PAGE_SIZE);
    }
    return size;
  }
}
