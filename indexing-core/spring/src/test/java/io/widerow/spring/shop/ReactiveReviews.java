package io.widerow.spring.shop;

import org.springframework.data.cassandra.repository.ReactiveCassandraRepository;
import reactor.core.publisher.Mono;

interface ReactiveReviews extends ReactiveCassandraRepository<Review, Review.Key> {
  Mono<Review> findByAuthor(String author);

  Mono<Long> deleteByStars(int stars);
}
