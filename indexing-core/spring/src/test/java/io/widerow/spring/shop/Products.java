package io.widerow.spring.shop;

import io.widerow.query.Find;
import io.widerow.spring.UsingIndex;
import io.widerow.spring.shop.Product.Category;
import io.widerow.spring.shop.Product.Grade;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.data.cassandra.repository.AllowFiltering;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.cassandra.repository.Query;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Range;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.Point;
import org.springframework.data.geo.Shape;

interface Products extends CassandraRepository<Product, Integer> {
  record NameOnly(String name) {}

  interface Priced {
    int getPrice();
  }

  interface Labelled {
    @Value("#{target.name + ' at ' + target.price}")
    String getLabel();
  }

  List<Product> findByCategory(Category category, Sort sort);

  List<Product> findByCategoryOrderByPriceDesc(Category category, Pageable page);

  List<Product> findTop3ByCategoryOrderByPriceDesc(Category category);

  Optional<Product> findFirstByCategoryOrderByAddedDesc(Category category);

  Stream<Product> streamByCategoryInOrderByPrice(Collection<Category> categories);

  <T> List<T> findByCategoryOrderByAddedDesc(Category category, Class<T> type);

  Product findOneByCategory(Category category);

  List<Product> findByCategoryAndPriceBetween(Category category, int above, int below);

  List<Product> findByCategoryAndPriceBetween(Category category, Range<Integer> range);

  List<Product> findByCategoryAndAddedAfter(Category category, LocalDateTime time);

  List<Product> findByCategoryAndNoteIsNull(Category category);

  List<Product> findByCategoryAndTagsNotContaining(Category category, String tag);

  List<Product> findByTagsContainingOrMakerCountry(String tag, String country);

  List<Product> findByName(String name);

  List<Product> findByName();

  List<Product> findByNameIgnoreCase(String name);

  List<Product> findByNameStartingWithIgnoreCase(String prefix);

  List<Product> findByNameContaining(String text);

  List<Product> findByNameEndingWith(String text);

  List<Product> findByNameLike(String pattern);

  List<Product> findByGradeGreaterThanEqual(Grade grade);

  List<Product> findByGradeNot(Grade grade);

  List<Product> findByGradeNotIn(Grade... grades);

  List<Product> findByPlaceNear(Point point, Limit limit);

  List<Product> findByPlaceNear(Point point, Distance most);

  List<Product> findByPlaceNear(Point point, Range<Distance> ring);

  List<Product> findByPlaceWithin(Shape shape);

  List<Product> findByMakerNear(Point point);

  int countByCategory(Category category);

  boolean existsByMakerCountry(String country);

  Find<Product> queryByCategory(Category category);

  @UsingIndex("by_grade")
  List<Product> findByCategoryAndGrade(Category category, Grade grade);

  @UsingIndex("by_grade")
  List<Product> findByMakerCountry(String country);

  Page<Product> readByCategory(Category category, Pageable page);

  Page<Product> findTop7ByCategory(Category category, Pageable page);

  Slice<Product> getByCategory(Category category, Pageable page);

  Window<Product> findByCategoryOrderByPrice(Category category, ScrollPosition from, Limit size);

  Window<Product> findByGradeNotNullAndNote(String note, ScrollPosition from, Limit size);

  List<Product> findByNote(String note);

  @AllowFiltering
  List<Product> getByNote(String note);

  @AllowFiltering
  Window<Product> getByNote(String note, ScrollPosition from, Limit size);

  @Query("SELECT * FROM products WHERE id = ?0")
  Product byHand(int id);
}
