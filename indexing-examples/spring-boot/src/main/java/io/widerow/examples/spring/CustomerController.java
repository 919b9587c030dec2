package io.widerow.examples.spring;

import static org.springframework.http.HttpStatus.BAD_REQUEST;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** What a customer does. */
@RestController
@RequestMapping("/customers")
class CustomerController {
  /** {@code version} is null for a new customer, and otherwise the one that was read. */
  record Details(
      @Nullable String email,
      @Nullable String name,
      @Nullable Address address,
      @Nullable Long version) {}

  private final ShopService shop;
  private final OrderRepository orders;

  CustomerController(ShopService shop, OrderRepository orders) {
    this.shop = shop;
    this.orders = orders;
  }

  @PostMapping
  Customer register(@RequestBody Details details) {
    return change(UUID.randomUUID(), details);
  }

  @PutMapping("/{id}")
  Customer change(@PathVariable UUID id, @RequestBody Details details) {
    if (details.email() == null || details.name() == null || details.address() == null) {
      throw new ResponseStatusException(
          BAD_REQUEST, "A customer needs an email, a name and an address");
    }
    return shop.save(
        new Customer(id, details.email(), details.name(), details.address(), details.version()));
  }

  @DeleteMapping("/{id}")
  void close(@PathVariable UUID id) {
    shop.close(id);
  }

  @PostMapping("/{id}/orders")
  Order place(@PathVariable UUID id, @RequestParam long total) {
    if (total <= 0) {
      throw new ResponseStatusException(BAD_REQUEST, "total must be above 0");
    }
    return shop.place(id, total);
  }

  @GetMapping("/{id}/orders")
  List<Order> orders(@PathVariable UUID id) {
    return orders.findByKeyCustomerId(id);
  }
}
