package io.widerow.spring.shop;

import io.widerow.query.Find;
import io.widerow.spring.shop.Product.Category;
import io.widerow.spring.shop.Product.Grade;
import org.springframework.data.cassandra.repository.AllowFiltering;
import org.springframework.data.cassandra.repository.ReactiveCassandraRepository;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

interface ReactiveProducts extends ReactiveCassandraRepository<Product, Integer> {
  Flux<Product> findByCategory(Category category, Sort sort);

  Flux<Product> findByCategory(Category category, Pageable page);

  Flux<Products.NameOnly> findTop2ByCategoryOrderByAddedDesc(Category category);

  Flux<Product> findByGradeNotOrNameContaining(Grade grade, String text);

  Mono<Product> findByNameIgnoreCase(String name);

  Mono<Product> findOneByCategory(Category category);

  Mono<Long> countByCategory(Category category);

  Mono<Boolean> existsByMakerCountry(String country);

  Mono<Find<Product>> queryByCategory(Category category);

  Mono<Page<Product>> readByCategory(Category category, Pageable page);

  Mono<Slice<Product>> getByCategory(Category category, Pageable page);

  Mono<Window<Product>> findByCategoryOrderByPrice(
      Category category, ScrollPosition from, Limit size);

  Flux<Product> findByNote(String note);

  @AllowFiltering
  Flux<Product> getByNote(String note);
}
