package io.widerow.examples.bench;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;

/** The sets of cases that {@code bench} can run. */
public enum Mode {
  TARGETS,
  LOSSES,
  GROWTH,
  FEATURES,
  REQUESTS;

  /** The names that {@code --case} takes, in the order in which they run. */
  public List<String> caseNames() {
    List<String> names = Lists.transform(cases(), Case::name);
    return switch (this) {
      case TARGETS -> ImmutableList.<String>builder().addAll(names).add(SessionCase.NAME).build();
      case FEATURES -> Features.names();
      default -> names;
    };
  }

  List<Case> cases() {
    return switch (this) {
      case TARGETS ->
          ImmutableList.copyOf(Iterables.concat(Case.READS, SearchCases.ALL, Case.WRITES));
      case REQUESTS ->
          ImmutableList.copyOf(Iterables.concat(TARGETS.cases(), List.of(Case.CHECKED_PAGE)));
      case LOSSES -> Case.LOSSES;
      // Our side of "overhead" is "page" again, and the size of "queue" is capped.
      case GROWTH ->
          Case.READS.stream()
              .filter(read -> read.rival() != Side.VIEW && !read.ours().isQueue())
              .toList();
      case FEATURES -> List.of();
    };
  }
}
