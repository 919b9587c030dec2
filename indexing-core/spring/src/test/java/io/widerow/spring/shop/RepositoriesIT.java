package io.widerow.spring.shop;

import static io.widerow.query.Condition.where;
import static io.widerow.spring.shop.Product.Category.GARDEN;
import static io.widerow.spring.shop.Product.Category.KITCHEN;
import static io.widerow.spring.shop.Product.Category.OFFICE;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.widerow.query.Find;
import io.widerow.spring.Applications;
import io.widerow.spring.Cursors;
import io.widerow.spring.IndexedEntities;
import io.widerow.spring.shop.Product.Grade;
import io.widerow.testkit.CassandraExtension;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.cassandra.core.query.CassandraPageRequest;
import org.springframework.data.cassandra.core.query.CassandraScrollPosition;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Range;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.geo.Box;
import org.springframework.data.geo.Circle;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Metrics;
import org.springframework.data.geo.Point;
import org.springframework.data.support.WindowIterator;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Repository methods on real Cassandra, each compared with a filter of the same data in memory. */
class RepositoriesIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  private static final List<Product> ALL = Product.sample(60);
  private static final Sort BY_PRICE = Sort.by("price");
  private static final List<Product> KITCHEN_BY_PRICE =
      matching(p -> p.category() == KITCHEN).stream().sorted(comparing(Product::price)).toList();

  private static ConfigurableApplicationContext application;
  private static Products products;
  private static Reviews reviews;

  @BeforeAll
  static void start() {
    application = Applications.start(cassandra, List.of(Shop.class));
    products = application.getBean(Products.class);
    reviews = application.getBean(Reviews.class);
    products.saveAll(ALL);
  }

  @AfterAll
  static void stop() {
    if (application != null) {
      application.close();
    }
  }

  @Nested
  class Conditions {
    @Test
    void rangesTakeTheEntitysOwnTypes() {
      LocalDateTime time = ALL.get(31).added();
      int low = KITCHEN_BY_PRICE.get(2).price();
      int high = KITCHEN_BY_PRICE.get(6).price();

      assertThat(products.findByCategoryAndPriceBetween(KITCHEN, low, high))
          .isEqualTo(KITCHEN_BY_PRICE.subList(3, 6));
      assertThat(products.findByCategoryAndPriceBetween(KITCHEN, Range.closed(low, high)))
          .isEqualTo(KITCHEN_BY_PRICE.subList(2, 7));
      assertFinds(
          products.findByCategoryAndAddedAfter(KITCHEN, time),
          p -> p.category() == KITCHEN && p.added().isAfter(time));
      assertFinds(products.findByGradeGreaterThanEqual(Grade.FAIR), p -> p.grade() != Grade.LOW);
    }

    @Test
    void orJoinsAnElementAndAFieldOfAUdt() {
      assertFinds(
          products.findByTagsContainingOrMakerCountry("t1", "NO"),
          p -> hasTag(p, "t1") || (p.maker() != null && p.maker().country().equals("NO")));
    }

    @Test
    void onlyTheMethodsNameDecidesWhetherCaseCounts() {
      Product product = ALL.get(7);
      String shouted = product.name().toUpperCase(Locale.ROOT);

      assertThat(products.findByNameIgnoreCase(shouted)).containsExactly(product);
      assertThat(products.findByName(product.name())).containsExactly(product);
      assertThat(products.findByName(shouted)).isEmpty();
      assertFinds(
          products.findByNameStartingWithIgnoreCase("KET"), p -> p.name().contains("ettle"));
    }

    @Test
    void negationsAndNulls() {
      assertFinds(products.findByGradeNot(Grade.FAIR), p -> p.grade() != Grade.FAIR);
      assertFinds(products.findByGradeNotIn(Grade.LOW, Grade.HIGH), p -> p.grade() == Grade.FAIR);
      assertFinds(
          products.findByCategoryAndTagsNotContaining(GARDEN, "t0"),
          p -> p.category() == GARDEN && !hasTag(p, "t0"));
      assertFinds(
          products.findByCategoryAndNoteIsNull(GARDEN),
          p -> p.category() == GARDEN && p.note() == null);
    }

    @Test
    void substrings() {
      assertFinds(products.findByNameContaining("ttle 1"), p -> p.name().contains("ttle 1"));
      assertFinds(products.findByNameEndingWith("7"), p -> p.name().endsWith("7"));
      assertFinds(products.findByNameLike("%Kett%"), p -> p.name().contains("Kett"));
      assertFinds(products.findByNameLike("%3"), p -> p.name().endsWith("3"));
      assertRefused(() -> products.findByNameLike("K%e"), "only at its ends");
    }

    /** The places lie along one parallel, 556 m apart. */
    @Test
    void places() {
      Point near30 = new Point(10.302, 60);

      assertThat(products.findByPlaceNear(near30, Limit.of(4)))
          .extracting(Product::id)
          .containsExactly(30, 31, 29, 32);
      assertThat(products.findByPlaceNear(near30, Distance.of(0.7, Metrics.KILOMETERS)))
          .extracting(Product::id)
          .containsExactly(30, 31, 29);
      assertThat(products.findByPlaceWithin(new Circle(near30, Distance.of(0.7, Metrics.MILES))))
          .extracting(Product::id)
          .containsExactlyInAnyOrder(29, 30, 31, 32);
      assertThat(products.findByPlaceWithin(new Box(new Point(10.115, 59), new Point(10.155, 61))))
          .extracting(Product::id)
          .containsExactlyInAnyOrder(12, 14, 15);
      assertRefused(() -> products.findByPlaceWithin(new Circle(near30, 5)), "needs a unit");
      assertRefused(() -> products.findByMakerNear(near30), "No index has a point in maker");
    }

    @Test
    void argumentsThatDoNotMatchTheNameAreRefused() {
      Range<Distance> ring =
          Range.closed(Distance.of(1, Metrics.KILOMETERS), Distance.of(2, Metrics.KILOMETERS));

      assertRefused(() -> products.findByPlaceNear(new Point(10, 60), ring), "has no use for");
      assertThatThrownBy(products::findByName).hasMessageContaining("parameters");
    }

    @Test
    void aNamedIndexAnswersOrTheCallIsRefused() {
      double before = rowsReadFrom("by_grade");

      assertFinds(
          products.findByCategoryAndGrade(OFFICE, Grade.HIGH),
          p -> p.category() == OFFICE && p.grade() == Grade.HIGH);
      assertThat(rowsReadFrom("by_grade")).isGreaterThan(before);
      assertRefused(() -> products.findByMakerCountry("NO"), "by_grade");
    }

    @Test
    void methodsThatNoIndexServesStaySpringDatas() {
      assertFinds(products.getByNote("rare"), p -> p.note() != null);
      assertThat(products.byHand(3)).isEqualTo(ALL.get(3));
      assertThat(products.findById(4)).contains(ALL.get(4));
      assertRefused(() -> products.findByNote("rare"), "This one would");
    }
  }

  @Nested
  class BesideOtherIndexes {
    private final Tickets tickets = application.getBean(Tickets.class);
    private final List<Ticket> sold =
        tickets.saveAll(
            List.of(
                new Ticket(1, 1, 2, "Aida", "Ana"),
                new Ticket(1, 1, 4, "AIDA", "Bo"),
                new Ticket(1, 2, 1, "Aida", "ana"),
                new Ticket(1, 2, 3, "Tosca", "Cy")));

    @Test
    void anIndexThatIgnoresCaseServesAnEqualityThatTheExactOneCannot() {
      assertThat(tickets.findByTitle("Aida")).containsExactlyInAnyOrder(sold.get(0), sold.get(2));
      assertThat(tickets.findByDayAndTitle(1, "AIDA")).containsExactly(sold.get(1));
    }

    @Test
    void anOrderThatCassandraRefusesIsMergedFromTheTable() {
      assertThat(tickets.findByVenueAndDayInOrderBySeat(1, List.of(1, 2)))
          .extracting(Ticket::seat)
          .containsExactly(1, 2, 3, 4);
    }

    @Test
    void theTablesOwnKeyGivesCursorsIfItIsNamed() {
      Function<String, Window<Ticket>> at =
          cursor -> tickets.findByVenue(1, Cursors.position(cursor), Limit.of(2));
      Window<Ticket> second = at.apply(Cursors.next(at.apply(null)));

      assertThat(second.getContent()).isEqualTo(sold.subList(2, 4));
      assertThat(at.apply(Cursors.previous(second)).getContent()).isEqualTo(sold.subList(0, 2));
    }

    @Test
    void aMethodKeepsTheMatchesOfANativeIndexThatIgnoresCase() {
      assertThat(tickets.findByVenueAndHolder(1, "ANA")).isEmpty();

      application
          .getBean(CqlSession.class)
          .execute(
              """
              CREATE CUSTOM INDEX ON tickets (holder) USING 'org.apache.cassandra.index.sasi.SASIIndex'
              WITH OPTIONS = {'case_sensitive': 'false',
                'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.NonTokenizingAnalyzer'}\
              """);
      // SASI indexes only what is flushed or written after it.
      tickets.saveAll(sold);

      assertThat(tickets.findByVenueAndHolder(1, "ANA")).containsExactly(sold.get(0), sold.get(2));
    }
  }

  @Nested
  class Results {
    @Test
    void sortTopAndFirstFollowAnyIndexedOrder() {
      List<Product> dearestFirst = Lists.reverse(KITCHEN_BY_PRICE);

      assertThat(products.findByCategory(KITCHEN, BY_PRICE)).isEqualTo(KITCHEN_BY_PRICE);
      assertThat(products.findByCategory(KITCHEN, BY_PRICE.descending())).isEqualTo(dearestFirst);
      assertThat(products.findByCategory(KITCHEN, Sort.by("added")))
          .isEqualTo(matching(p -> p.category() == KITCHEN));
      assertThat(products.findTop3ByCategoryOrderByPriceDesc(KITCHEN))
          .isEqualTo(dearestFirst.subList(0, 3));
      assertThat(products.findByCategoryOrderByPriceDesc(KITCHEN, PageRequest.of(1, 4)))
          .isEqualTo(dearestFirst.subList(4, 8));
      assertThat(products.findFirstByCategoryOrderByAddedDesc(KITCHEN)).contains(ALL.get(58));
      assertThat(products.streamByCategoryInOrderByPrice(List.of(GARDEN, KITCHEN, OFFICE)))
          .containsExactlyElementsOf(ALL.stream().sorted(comparing(Product::price)).toList());
    }

    @Test
    void aSortThatNoIndexHasIsRefused() {
      assertRefused(() -> products.findByCategory(KITCHEN, Sort.by("note")), "This one would");
      assertRefused(() -> products.readByCategory(KITCHEN, page(0, Sort.by("nope"))), "nope");
    }

    @Test
    void countsAndSingleResults() {
      assertThat(products.countByCategory(KITCHEN)).isEqualTo(20);
      assertThat(products.existsByMakerCountry("BR")).isTrue();
      assertThat(products.existsByMakerCountry("FI")).isFalse();
      assertThatExceptionOfType(IncorrectResultSizeDataAccessException.class)
          .isThrownBy(() -> products.findOneByCategory(KITCHEN));
    }

    @Test
    void projections() {
      Product newest = ALL.get(58);

      assertThat(products.findByCategoryOrderByAddedDesc(KITCHEN, Products.NameOnly.class))
          .hasSize(20)
          .startsWith(new Products.NameOnly(newest.name()));
      assertThat(
              products
                  .findByCategoryOrderByAddedDesc(KITCHEN, Products.Priced.class)
                  .get(0)
                  .getPrice())
          .isEqualTo(newest.price());
      assertThat(
              products
                  .findByCategoryOrderByAddedDesc(KITCHEN, Products.Labelled.class)
                  .get(0)
                  .getLabel())
          .isEqualTo(newest.name() + " at " + newest.price());
    }

    @Test
    void aMethodThatReturnsTheQueryGivesTotalsAndAPublisher() {
      Find<Product> kitchen = products.queryByCategory(KITCHEN);

      assertThat(kitchen.totals("price_cents").sum().intValue())
          .isEqualTo(KITCHEN_BY_PRICE.stream().mapToInt(Product::price).sum());
      assertThat(
              JdkFlowAdapter.flowPublisherToFlux(kitchen.orderBy("price_cents").publisher())
                  .collectList()
                  .block())
          .isEqualTo(KITCHEN_BY_PRICE);
    }

    @Test
    void listenersHearOfEachResultAndOfNoSkippedRow() {
      List<Object> converted = application.getBean(Shop.class).converted;
      converted.clear();

      products.readByCategory(KITCHEN, page(1, BY_PRICE));

      assertThat(converted).isEqualTo(KITCHEN_BY_PRICE.subList(6, 12));
    }
  }

  @Nested
  class Pages {
    @Test
    void aPageHasItsTotalAndCanBeJumpedTo() {
      for (int number = 0; number < 5; number++) {
        Page<Product> page = products.readByCategory(KITCHEN, page(number, BY_PRICE));

        assertThat(page.getContent())
            .isEqualTo(KITCHEN_BY_PRICE.stream().skip(6L * number).limit(6).toList());
        assertThat(page.getTotalElements()).isEqualTo(20);
      }
      assertThat(products.readByCategory(KITCHEN, Pageable.unpaged(BY_PRICE)).getContent())
          .isEqualTo(KITCHEN_BY_PRICE);
    }

    @Test
    void topCapsTheWholeOfAPagedResult() {
      Page<Product> second = products.findTop7ByCategory(KITCHEN, page(1, BY_PRICE));

      assertThat(second.getContent()).containsExactly(KITCHEN_BY_PRICE.get(6));
      assertThat(second.getTotalElements()).isEqualTo(7);
    }

    @Test
    void slicesGoForwardAndBackByCursor() {
      List<Slice<Product>> forward = new ArrayList<>();
      for (Pageable next = page(0, BY_PRICE); next.isPaged(); ) {
        forward.add(products.getByCategory(KITCHEN, next));
        next = Iterables.getLast(forward).nextPageable();
      }

      assertThat(forward).map(Slice::getContent).isEqualTo(Lists.partition(KITCHEN_BY_PRICE, 6));
      assertThat(forward.get(3).map(Product::id).previousPageable())
          .isInstanceOf(CassandraPageRequest.class);
      Slice<Product> slice = forward.get(3);
      for (int number = 2; number >= 0; number--) {
        slice = products.getByCategory(KITCHEN, slice.previousPageable());
        assertThat(slice.getContent()).isEqualTo(forward.get(number).getContent());
        assertThat(products.getByCategory(KITCHEN, slice.nextPageable()).getContent())
            .isEqualTo(forward.get(number + 1).getContent());
      }
      assertThat(slice.hasPrevious()).isFalse();
    }

    @Test
    void springsWindowIteratorWalksTheWholeResult() {
      assertThat(
              WindowIterator.of(
                      from -> products.findByCategoryOrderByPrice(KITCHEN, from, Limit.of(7)))
                  .startingAt(CassandraScrollPosition.initial()))
          .toIterable()
          .containsExactlyElementsOf(KITCHEN_BY_PRICE);
    }

    @Test
    void windowsAreFullBothWaysThoughTheScanBudgetRunsOut() {
      Function<String, Window<Product>> at =
          cursor ->
              products.findByGradeNotNullAndNote("rare", Cursors.position(cursor), Limit.of(2));
      List<Product> rare =
          matching(p -> p.note() != null).stream().sorted(comparing(Product::grade)).toList();

      Window<Product> first = at.apply(null);
      Window<Product> second = at.apply(Cursors.next(first));
      Window<Product> third = at.apply(Cursors.next(second));
      Window<Product> back = at.apply(Cursors.previous(third));

      assertThat(List.of(first, second, third))
          .map(Window::getContent)
          .isEqualTo(Lists.partition(rare, 2));
      assertThat(Cursors.previous(first)).isNull();
      assertThat(products.findByGradeNotNullAndNote("rare", third.positionAt(1), Limit.of(2)))
          .isEmpty();
      assertThat(back.getContent()).isEqualTo(second.getContent());
      assertThat(at.apply(Cursors.previous(back)).getContent()).isEqualTo(first.getContent());
      assertThat(at.apply(Cursors.next(back)).getContent()).isEqualTo(third.getContent());
    }

    @Test
    void aBadCursorIsRefusedAndNeverSentToCassandra() {
      String kitchen =
          Cursors.next(
              products.findByCategoryOrderByPrice(KITCHEN, Cursors.position(""), Limit.of(1)));

      for (String cursor : List.of(kitchen, "abc", "~abc", "é\0")) {
        assertRefused(
            () ->
                products.findByCategoryOrderByPrice(GARDEN, Cursors.position(cursor), Limit.of(1)),
            "cursor");
      }
      assertRefused(
          () -> products.getByNote("rare", Cursors.position(kitchen), Limit.of(1)), "No index");
    }

    @Test
    void cassandrasOwnPagingStateWorksButIsNotGivenOutAsACursor() {
      Window<Product> first = products.getByNote("rare", Cursors.position(null), Limit.of(4));

      assertThat(products.getByNote("rare", first.positionAt(3), Limit.of(4))).hasSize(2);
      assertThatThrownBy(() -> Cursors.next(first)).hasMessageContaining("No index answered");
    }
  }

  @Nested
  class Writes {
    @Test
    void aVersionedSaveMovesItsIndexRowsAndAStaleOneDoesNot() {
      Review saved = reviews.save(Review.of(1, 1, "ana", 11));
      Review changed = reviews.save(new Review(saved.key(), "ana", 12, saved.version()));

      assertThatExceptionOfType(OptimisticLockingFailureException.class)
          .isThrownBy(() -> reviews.save(new Review(saved.key(), "ana", 13, saved.version())));

      assertThat(reviews.findByAuthor("ana")).contains(changed);
      assertThat(Stream.of(11, 12, 13).map(reviews::countByStars)).containsExactly(0L, 1L, 0L);
    }

    @Test
    void aTakenUniqueValueIsADuplicateKey() {
      reviews.save(Review.of(2, 1, "bo", 21));

      assertThatExceptionOfType(DuplicateKeyException.class)
          .isThrownBy(() -> reviews.save(Review.of(2, 2, "bo", 21)))
          .withMessageContaining("by_author");
      assertThat(reviews.countByStars(21)).isEqualTo(1);
    }

    @Test
    void aRepositoryClassThatUsesTheTemplateGetsSpringsExceptionToo() {
      Shop.ReviewDao dao = application.getBean(Shop.ReviewDao.class);
      dao.add(Review.of(9, 1, "max", 91));

      assertThatExceptionOfType(DuplicateKeyException.class)
          .isThrownBy(() -> dao.add(Review.of(9, 2, "max", 91)));
    }

    @Test
    void deleteAllEmptiesTheIndexesAndFreesUniqueValues() {
      reviews.save(Review.of(10, 1, "ned", 101));

      reviews.deleteAll();

      assertThat(reviews.countByStars(101)).isZero();
      Review again = reviews.save(Review.of(10, 2, "ned", 101));
      assertThat(reviews.findByAuthor("ned")).contains(again);
    }

    @Test
    void aDerivedDeleteRemovesWhatTheIndexFinds() {
      List<Review> saved =
          reviews.saveAll(
              List.of(
                  Review.of(3, 1, "cy", 31), Review.of(4, 1, "di", 31), Review.of(3, 2, "ed", 32)));

      assertThat(reviews.deleteByStars(31)).isEqualTo(2);
      assertThat(reviews.findById(saved.get(1).key())).isEmpty();
      assertThat(reviews.removeByAuthor("ed")).containsExactly(saved.get(2));
      assertThat(reviews.findByKeyProductOrderByKeyNumberDesc(3)).isEmpty();
    }

    @Test
    void aPartitionCanBeFilteredAndPagedByNumber() {
      List<Review> saved =
          reviews.saveAll(
              List.of(
                  Review.of(5, 1, "fay", 51),
                  Review.of(5, 2, "gus", 52),
                  Review.of(5, 3, "hal", 51)));

      Page<Review> page = reviews.findByKeyProduct(5, PageRequest.of(1, 2));

      assertThat(page.getContent()).containsExactly(saved.get(2));
      assertThat(page.getTotalElements()).isEqualTo(3);
      assertThat(reviews.findByKeyProductAndStars(5, 52)).containsExactly(saved.get(1));
      assertThat(reviews.findByKeyProductOrderByKeyNumberDesc(5)).isEqualTo(Lists.reverse(saved));
    }

    @Test
    void goingBackToRowsThatAreGoneGivesTheFirstWindow() {
      Review first = reviews.save(Review.of(6, 1, "ida", 61));
      Review second = reviews.save(Review.of(6, 2, "jo", 61));
      Function<String, Window<Review>> at =
          cursor -> reviews.findByStars(61, Cursors.position(cursor), Limit.of(1));
      String back = Cursors.previous(at.apply(Cursors.next(at.apply(null))));

      reviews.delete(first);

      assertThat(at.apply(back)).containsExactly(second);
    }

    @Test
    void theLibrarysOwnTableUsesSpringDatasMapping() {
      IndexedEntities entities = application.getBean(IndexedEntities.class);
      Review review = new Review(new Review.Key(7, 1), "kim", 71, 0L);

      entities.table(Review.class).save(review);
      entities
          .table(Product.class)
          .save(new Product(1, KITCHEN, "bare", 0, null, null, null, null, null, null));
      assertThat(products.findByName("bare"))
          .extracting(Product::place)
          .containsExactly(new Product.Place(null, null));
      entities.table(Product.class).saveAll(ALL.subList(0, 8));

      assertThat(reviews.findByAuthor("kim")).contains(review);
      assertThat(entities.table(Review.class).get(7, 1)).contains(review);
      assertThat(products.findAll()).containsExactlyInAnyOrderElementsOf(ALL);
      assertThat(
              entities
                  .table(Product.class)
                  .find(where("category").is("KITCHEN"))
                  .orderBy("price_cents")
                  .list())
          .isEqualTo(KITCHEN_BY_PRICE);
    }
  }

  @Nested
  class Reactive {
    private final ReactiveProducts reactive = application.getBean(ReactiveProducts.class);

    @Test
    void aFluxHasTheSameResults() {
      assertThat(all(reactive.findByCategory(KITCHEN, BY_PRICE).limitRate(1)))
          .isEqualTo(KITCHEN_BY_PRICE);
      assertThat(all(reactive.findTop2ByCategoryOrderByAddedDesc(KITCHEN)))
          .extracting(Products.NameOnly::name)
          .containsExactly(ALL.get(58).name(), ALL.get(55).name());
      assertFinds(
          all(reactive.findByGradeNotOrNameContaining(Grade.LOW, "amp")),
          p -> p.grade() != Grade.LOW || p.name().contains("amp"));
    }

    @Test
    void aMonoHasOneResultOrNone() {
      assertThat(reactive.findByNameIgnoreCase(ALL.get(9).name()).block()).isEqualTo(ALL.get(9));
      assertThat(reactive.findByNameIgnoreCase("none").block()).isNull();
      assertThat(reactive.countByCategory(KITCHEN).block()).isEqualTo(20);
      assertThat(reactive.existsByMakerCountry("FI").block()).isFalse();
      assertThat(reactive.queryByCategory(KITCHEN).block().count()).isEqualTo(20);
      assertThatExceptionOfType(IncorrectResultSizeDataAccessException.class)
          .isThrownBy(() -> reactive.findOneByCategory(KITCHEN).block());
    }

    @Test
    void pagesSlicesAndWindows() {
      List<Product> second = KITCHEN_BY_PRICE.subList(6, 12);
      Page<Product> page = reactive.readByCategory(KITCHEN, page(1, BY_PRICE)).block();

      assertThat(page.getContent()).isEqualTo(second);
      assertThat(page.getTotalElements()).isEqualTo(20);
      assertThat(all(reactive.findByCategory(KITCHEN, page(1, BY_PRICE)))).isEqualTo(second);
      assertThat(
              reactive
                  .getByCategory(KITCHEN, page(0, BY_PRICE))
                  .flatMap(first -> reactive.getByCategory(KITCHEN, first.nextPageable()))
                  .block())
          .containsExactlyElementsOf(second);
      assertThat(window(null).flatMap(first -> window(Cursors.next(first))).block())
          .containsExactlyElementsOf(second);
      assertRefused(() -> window("abc").block(), "cursor");
    }

    @Test
    void methodsThatNoIndexServesStaySpringDatas() {
      assertFinds(all(reactive.getByNote("rare")), p -> p.note() != null);
      assertRefused(() -> all(reactive.findByNote("rare")), "This one would");
    }

    @Test
    void writesKeepTheIndexesAndAQueryRunsAtEachSubscription() {
      ReactiveReviews writes = application.getBean(ReactiveReviews.class);
      Mono<Review> byLeo = writes.findByAuthor("leo");

      Review saved = writes.save(Review.of(8, 1, "leo", 81)).block();

      assertThat(byLeo.block()).isEqualTo(saved);
      assertThatExceptionOfType(DuplicateKeyException.class)
          .isThrownBy(() -> writes.save(Review.of(8, 2, "leo", 81)).block());
      assertThat(writes.deleteByStars(81).block()).isEqualTo(1);
      assertThat(byLeo.block()).isNull();
    }

    private Mono<Window<Product>> window(String cursor) {
      return reactive.findByCategoryOrderByPrice(KITCHEN, Cursors.position(cursor), Limit.of(6));
    }

    private <T> List<T> all(Flux<T> results) {
      return results.collectList().block();
    }
  }

  private static PageRequest page(int number, Sort sort) {
    return PageRequest.of(number, 6, sort);
  }

  private static boolean hasTag(Product product, String tag) {
    return product.tags() != null && product.tags().contains(tag);
  }

  private static List<Product> matching(Predicate<Product> condition) {
    return ALL.stream().filter(condition).toList();
  }

  private static double rowsReadFrom(String index) {
    return application
        .getBean(MeterRegistry.class)
        .find("widerow.rows")
        .tag("index", index)
        .counters()
        .stream()
        .mapToDouble(Counter::count)
        .sum();
  }

  private static void assertFinds(List<Product> found, Predicate<Product> condition) {
    assertThat(found).isNotEmpty().containsExactlyInAnyOrderElementsOf(matching(condition));
  }

  private static void assertRefused(Runnable call, String reason) {
    assertThatExceptionOfType(InvalidDataAccessApiUsageException.class)
        .isThrownBy(call::run)
        .withMessageContaining(reason);
  }
}
