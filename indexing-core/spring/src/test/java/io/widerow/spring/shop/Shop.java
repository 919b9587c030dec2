package io.widerow.spring.shop;

import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.spring.EntityIndexes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.cassandra.core.mapping.event.AfterConvertEvent;
import org.springframework.stereotype.Repository;

/** The application of the repository tests. It names Widerow only to declare and to tune. */
@EnableAutoConfiguration
@Import(Shop.ReviewDao.class)
class Shop {
  final List<Object> converted = new CopyOnWriteArrayList<>();

  @Repository
  static class ReviewDao {
    private final CassandraOperations template;

    ReviewDao(CassandraOperations template) {
      this.template = template;
    }

    public void add(Review review) {
      template.insert(review);
    }
  }

  @Bean
  static EntityIndexes reviewIndexes() {
    return EntityIndexes.of(
        Review.class,
        Index.named("by_stars").partitionBy("stars").build(),
        Index.named("by_author").partitionBy("author").unique().build());
  }

  /** So small that filtered pages run out of it. */
  @Bean
  static Options options() {
    return Options.builder().scanBudget(3).build();
  }

  @EventListener
  void record(AfterConvertEvent<?> event) {
    converted.add(event.getSource());
  }
}
