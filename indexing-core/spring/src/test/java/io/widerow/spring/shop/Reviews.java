package io.widerow.spring.shop;

import java.util.List;
import java.util.Optional;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;

interface Reviews extends CassandraRepository<Review, Review.Key> {
  List<Review> findByKeyProductOrderByKeyNumberDesc(int product);

  List<Review> findByKeyProductAndStars(int product, int stars);

  Page<Review> findByKeyProduct(int product, Pageable page);

  Optional<Review> findByAuthor(String author);

  Window<Review> findByStars(int stars, ScrollPosition from, Limit size);

  long countByStars(int stars);

  long deleteByStars(int stars);

  List<Review> removeByAuthor(String author);
}
