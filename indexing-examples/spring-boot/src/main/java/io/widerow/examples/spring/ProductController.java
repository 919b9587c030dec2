package io.widerow.examples.spring;

import static io.widerow.query.Condition.where;
import static org.springframework.http.HttpStatus.BAD_REQUEST;

import io.widerow.IndexedTable;
import io.widerow.error.InvalidCursorException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.query.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Saves products, and lists those of a category from the cheapest. */
@RestController
class ProductController {
  private static final int MAX_PAGE_SIZE = 100;

  record Details(@Nullable String category, @Nullable String name, int price) {}

  /** {@code next} is the cursor of the following page, and null after the last. */
  record ProductPage(List<Product> items, @Nullable String next) {}

  private final IndexedTable<Product> products;

  ProductController(IndexedTable<Product> products) {
    this.products = products;
  }

  @PutMapping("/products/{id}")
  void put(@PathVariable long id, @RequestBody Details details) {
    if (details.category() == null || details.name() == null) {
      throw new ResponseStatusException(BAD_REQUEST, "A product needs a category and a name");
    }
    products.save(new Product(id, details.category(), details.name(), details.price()));
  }

  @GetMapping("/products")
  ProductPage list(
      @RequestParam String category,
      @RequestParam(defaultValue = "20") int size,
      @RequestParam(required = false) @Nullable String cursor) {
    if (size < 1 || size > MAX_PAGE_SIZE) {
      throw new ResponseStatusException(BAD_REQUEST, "size must be from 1 to " + MAX_PAGE_SIZE);
    }
    Page<Product> page =
        products.find(where("category").is(category)).orderBy("price").page(size, cursor);
    return new ProductPage(page.items(), page.cursor());
  }

  @ExceptionHandler({InvalidCursorException.class, InvalidInputException.class})
  ProblemDetail badRequest(WiderowException refusal) {
    return ProblemDetail.forStatusAndDetail(BAD_REQUEST, refusal.getMessage());
  }
}
