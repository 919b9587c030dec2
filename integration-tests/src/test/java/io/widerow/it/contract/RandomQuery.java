package io.widerow.it.contract;

import static io.widerow.it.contract.Criterion.pick;

import com.google.common.collect.Lists;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A query that some index of a fixture serves.
 *
 * @param isUnion whether an OR may be answered by several scans, one after the other
 */
record RandomQuery(Criterion criterion, List<Subject> order, boolean isUnion) {
  static RandomQuery of(Fixture fixture, Fixture.Target target, Random random) {
    int fixed = fixedParts(target, random);
    Criterion criterion = servedBy(target, fixed, random);
    List<Subject> rowOrder =
        Stream.concat(target.parts().stream(), fixture.primaryKey().stream()).toList();
    int start = random.nextInt(fixed + 1);
    List<Subject> order =
        random.nextBoolean()
            ? List.of()
            : rowOrder.subList(start, random.nextInt(start, rowOrder.size()) + 1);
    if (random.nextBoolean()) {
      order = order.stream().map(Subject::flipped).toList();
    }
    Fixture.Target other = pick(fixture.targets(), random);
    return switch (random.nextInt(8)) {
      case 0 ->
          new RandomQuery(
              criterion.or(servedBy(other, fixedParts(other, random), random)), List.of(), true);
      case 1 -> new RandomQuery(criterion.or(servedBy(target, fixed, random)), order, true);
      case 2 ->
          new RandomQuery(
              criterion.and(servedBy(other, fixedParts(other, random), random)), order, false);
      case 3, 4 -> new RandomQuery(criterion.and(Criterion.any(random)), order, true);
      default -> new RandomQuery(criterion, order, false);
    };
  }

  private static int fixedParts(Fixture.Target target, Random random) {
    return random.nextInt(target.index().leadingParts(), target.parts().size() + 1);
  }

  private static Criterion servedBy(Fixture.Target target, int fixed, Random random) {
    List<Criterion> terms = new ArrayList<>();
    for (Subject part : target.parts().subList(0, fixed)) {
      boolean isNull = !terms.isEmpty() && random.nextInt(6) == 0;
      terms.add(isNull ? Criterion.isNull(part) : Criterion.points(part, random));
    }
    if (fixed == 0 || (fixed < target.parts().size() && random.nextBoolean())) {
      terms.add(Criterion.range(target.parts().get(fixed), random));
    }
    if (target.index().condition() != null) {
      terms.add(Fixture.OPEN);
    }
    Collections.shuffle(terms, random);
    return terms.stream().reduce(Criterion::and).orElseThrow();
  }

  Query query() {
    return new Query(criterion.condition(), Lists.transform(order, Subject::part), false);
  }

  @Override
  public String toString() {
    return query().toString();
  }
}
