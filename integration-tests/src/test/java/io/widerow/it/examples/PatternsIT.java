package io.widerow.it.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.examples.demo.Examples;
import io.widerow.it.support.TestKeyspace;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the example of each pattern, and checks its answers. */
class PatternsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @Test
  void aWideRowKeepsItsMembersSorted() {
    assertThat(run("wide-row"))
        .containsExactly(
            "Sales: [ana, bill, bob, fred]",
            "From b to c: [bill, bob]",
            "The last two: [fred, bob]",
            "Is dara in sales? false");
  }

  @Test
  void aTimelineIsPagedAndSlicedAcrossItsBuckets() {
    assertThat(run("timeline"))
        .containsExactly(
            "Newest: [delivered, shipped, packed]",
            "Older: [ordered]",
            "From noon of 1 May to the end of 2 May: [packed, shipped]");
  }

  @Test
  void oneToOneServesAnyRangeInOneRead() {
    assertThat(run("one-to-one"))
        .containsExactly(
            "Texas: [TX]",
            "Before N: [AK]",
            "New ...: [NM, NY]",
            "Cost: by_name: 1 index read, no entity reads");
  }

  @Test
  void oneToFewFollowsABookToItsNewSeller() {
    assertThat(run("one-to-few"))
        .containsExactly(
            "bob sells: [Emma, Walden]",
            "Sellers from b to c: [Dracula, Emma, Walden]",
            "bob, after buying from fred: [Emma, Middlemarch, Walden]",
            "fred: []");
  }

  @Test
  void oneToManyPagesARegionInDateOrder() {
    assertThat(run("one-to-many"))
        .containsExactly(
            "A page of the north: [canoe, bicycle]",
            "A page of the north: [desk]",
            "Since May, oldest first: [bicycle, canoe]");
  }

  @Test
  void aCompositeSortsByLastNameAndThenId() {
    assertThat(run("composite"))
        .containsExactly(
            "Sales: [de Souza #3, Silva #1, Smith #2, Smith #4]",
            "Named smith: [Smith #2, Smith #4]",
            "From A to before Sm: [de Souza #3, Silva #1]");
  }

  @Test
  void dynamicIndexesAreAddedToOneSharedTable() {
    assertThat(run("dynamic-composite"))
        .containsExactly(
            "Names before w: [bolt, hinge]",
            "Over 10 g, heaviest first: [hinge, bolt]",
            "By day, then heaviest: [washer, hinge, bolt]",
            "by_name is kept in parts_idx",
            "by_weight is kept in parts_idx",
            "by_day is kept in parts_idx");
  }

  @Test
  void theThreeTablesAgreeAfterAnUpdateAndARace() {
    List<String> lines =
        run("three-table").stream().map(line -> line.replaceAll(" at [\\d:.]+$", "")).toList();
    String winner = keyspace.session().execute("SELECT city FROM people").one().getString(0);

    assertThat(lines.subList(1, 5)).isEqualTo(threeTables("Oslo"));
    assertThat(lines.subList(6, 10)).isEqualTo(threeTables("Rome"));
    assertThat(winner).isIn("Lima", "Lagos");
    // The loser may leave a stale row, which no query returns.
    assertThat(lines.subList(11, lines.size())).containsAll(threeTables(winner));
  }

  private static List<String> threeTables(String city) {
    return List.of(
        "  people                {\"id\":1,\"city\":\"" + city + "\"}",
        "  people_idx_by_city    [\"" + city + "\"]",
        "  people_index_entries  [\"" + city + "\"]",
        "  found under           [" + city + "]");
  }

  @Test
  void indexedCollectionsAreSearchedWithinEachContainer() {
    assertThat(run("indexed-collections"))
        .containsExactly(
            "Named fred: [e2]",
            "Height from 6 to 10: [e2, e3]",
            "In san ...: [e2, e1]",
            "Employees by name: [e3, e1, e2]",
            "steve in the choir: [e2]",
            "e1 manages: [e3]",
            "e3 is managed by: [e1]");
  }

  @Test
  void aGlobalIndexFetchesItsRows() {
    assertThat(run("global"))
        .containsExactly(
            "Kitchen: [kettle, whisk]",
            "Cost: by_category: 1 index read, up to 1 entity read for each row",
            "Garden or office: [spade, lamp]",
            "Kitchen, after a delete: [whisk]");
  }

  @Test
  void aCoveringIndexAnswersAloneAndFollowsAnUpdate() {
    assertThat(run("covering"))
        .containsExactly(
            "Cheapest: [Offer[name=Station, price=90], Offer[name=Harbour, price=140]]",
            "Cost of offers: by_price: 1 index read, no entity reads",
            "Cost of whole hotels: by_price: 1 index read, up to 1 entity read for each row",
            "After a price cut: [Offer[name=Park, price=70], Offer[name=Station, price=90]]");
  }

  @Test
  void keywordsMatchWordsAndPrefixesOnce() {
    assertThat(run("keywords"))
        .containsExactly(
            "soup: [Tomato soup, Soup of leek and potato]",
            "potato SOUP: [Soup of leek and potato]",
            "creme: [Crème brûlée]",
            "sour...: [Sourdough, sour cherries]");
  }

  @Test
  void aUniqueValueIsRefusedUntilItsHolderGivesItUp() {
    assertThat(run("unique"))
        .containsExactly(
            "Saved Account[id=1, email=ana@example.com]",
            "Refused Account[id=2, email=ANA@example.com]: taken in by_email",
            "Account 1 changes its address",
            "Saved Account[id=2, email=ANA@example.com]",
            "Holders: [Account[id=2, email=ANA@example.com]]");
  }

  private static List<String> run(String name) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Examples.named(name)
        .orElseThrow()
        .body()
        .run(keyspace.session(), keyspace.name(), new PrintStream(output, true, UTF_8));
    return output.toString(UTF_8).lines().toList();
  }
}
