package io.widerow.examples.bench;

import static com.google.common.base.Preconditions.checkState;
import static io.widerow.query.Condition.where;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.collection.WideRows;
import io.widerow.compare.MeteredSession;
import io.widerow.compare.ScratchKeyspace;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The features that no target covers. Each loads what it needs the first time it is asked for. */
final class Features implements AutoCloseable {
  private static final int VARIANTS = 20;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ImmutableMap<String, Function<Features, Feature>> ALL =
      ImmutableMap.of(
          "keywords",
              features -> features.search("keyword", Features::hasWord, Features::sharesWord),
          "and",
              features ->
                  features.search(
                      "and",
                      some -> inCategory(some).and(hasWord(some)),
                      (some, other) -> sharesCategory(some, other) && sharesWord(some, other)),
          "or",
              features ->
                  features.search(
                      "or",
                      some -> inCategory(some).or(hasWord(some)),
                      (some, other) -> sharesCategory(some, other) || sharesWord(some, other)),
          "deep-page", Features::deepPage,
          "wide-row-slice", Features::wideRowSlice,
          "collection-find", Features::collectionFind,
          "wide-row-add", Features::wideRowAdd,
          "collection-put", Features::collectionPut,
          "unique", Features::unique);

  private final ScratchKeyspace scratch;
  private final Dataset data;
  private final List<Member> members;
  private final MeteredSession cql;
  private final Widerow widerow;
  private final PlainTable plainMembers;
  private final PlainTable plainTexts;
  private final List<Runnable> drains = new ArrayList<>();
  private final List<Runnable> closers = new ArrayList<>();
  private final Supplier<IndexedTable<Member>> searched = Suppliers.memoize(this::loadSearched);
  private final Supplier<WideRows<Long, String>> wideRows = Suppliers.memoize(this::loadWideRow);

  Features(ScratchKeyspace scratch, Dataset data) {
    this.scratch = scratch;
    this.data = data;
    members = data.members();
    cql = new MeteredSession(scratch);
    widerow = Widerow.on(cql);
    plainMembers =
        new PlainTable(
            scratch,
            cql,
            "plain_members",
            "id bigint",
            "category text",
            "name text",
            "note text",
            "score bigint");
    plainTexts = new PlainTable(scratch, cql, "plain_texts", "body text");
  }

  static List<String> names() {
    return ALL.keySet().asList();
  }

  Feature load(String name) {
    return requireNonNull(ALL.get(name)).apply(this);
  }

  MeteredSession cql() {
    return cql;
  }

  void drain() {
    drains.forEach(Runnable::run);
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }

  private Feature search(
      String answer,
      Function<Member, Condition> condition,
      java.util.function.BiPredicate<Member, Member> test) {
    IntFunction<List<Member>> matches =
        i -> members.stream().filter(other -> test.test(some(i), other)).toList();
    IntStream.range(0, VARIANTS)
        .forEach(i -> plainMembers.fill(answer + i, matches.apply(i), Features::columns));
    return Feature.ofQueries(
        VARIANTS,
        i -> searched.get().find(condition.apply(some(i))),
        i -> plainMembers.page(answer + i, 0, Member::of),
        matches);
  }

  /** The page that starts nine tenths of the way through. */
  private Feature deepPage() {
    List<Member> ranked =
        members.stream()
            .sorted(Comparator.comparingLong(Member::score).thenComparingLong(Member::id))
            .toList();
    plainMembers.fill("ranked", ranked, Features::columns);
    Find<Member> all = searched.get().find(where("score").atLeast(0));
    int depth = Math.min(Page.MAX_SIZE, Math.max(1, ranked.size() * 9 / 10));
    String cursor = all.page(depth, null).cursor();
    Supplier<CompletionStage<List<Member>>> plain =
        () -> plainMembers.page("ranked", depth, Member::of);
    checkState(
        all.page(Feature.PAGE, cursor).items().equals(plain.get().toCompletableFuture().join()),
        "The deep pages differ");
    return new Feature(
        turn -> all.page(Feature.PAGE, cursor),
        turn -> all.pageAsync(Feature.PAGE, cursor),
        turn -> plain.get());
  }

  private Feature wideRowSlice() {
    plainTexts.fill("row", members, member -> List.of(member.note()));
    IntFunction<Long> start = i -> (long) i * members.size() / VARIANTS;
    return Feature.ofQueries(
        VARIANTS,
        i -> wideRows.get().slice("row", start.apply(i), null),
        i ->
            plainTexts.page(
                "row",
                start.apply(i),
                row -> new WideRows.Entry<>(row.getLong(1), row.getString(0))),
        i ->
            LongStream.range(start.apply(i), members.size())
                .limit(Feature.PAGE)
                .mapToObj(place -> new WideRows.Entry<>(place, members.get((int) place).note()))
                .toList());
  }

  private Feature wideRowAdd() {
    WideRows<Long, String> rows = wideRows.get();
    return new Feature(
        turn -> rows.add("row", -1 - turn, some(turn).note()),
        turn -> rows.addAsync("row", -1 - turn, some(turn).note()),
        turn -> plainTexts.put("row", -1 - turn, List.of(some(turn).note())));
  }

  private Feature collectionFind() {
    IntFunction<List<Item>> matches =
        i ->
            members.stream()
                .filter(other -> sharesCategory(some(i), other))
                .map(Features::item)
                .toList();
    IntStream.range(0, VARIANTS)
        .forEach(
            i ->
                plainTexts.fill(
                    "items" + i, matches.apply(i), item -> List.of(item.document().toString())));
    ItemCollection items = loadCollection(true).collection("club", "members");
    return Feature.ofQueries(
        VARIANTS,
        i -> items.find(inCategory(some(i))),
        i -> plainTexts.page("items" + i, 0, row -> parse(requireNonNull(row.getString(0)))),
        matches);
  }

  private Feature collectionPut() {
    ItemCollection items = loadCollection(false).collection("club", "members");
    Supplier<Item> fresh = () -> item(data.fresh());
    return new Feature(
        turn -> {
          Item item = fresh.get();
          items.put(item.id(), item.document());
        },
        turn -> {
          Item item = fresh.get();
          return items.putAsync(item.id(), item.document());
        },
        turn -> plainTexts.put("new items", turn, List.of(fresh.get().document().toString())));
  }

  /** Against one conditional insert and then the row, which no crash may come between. */
  private Feature unique() {
    IndexedTable<Member> table =
        open("unique_members", Index.named("by_name").on("name").unique().build());
    // Each claim is several conditional writes, so only a tenth of the rows are there first.
    table.saveAll(data.thinned(10).members());
    scratch.createTable("plain_claims", "(name text PRIMARY KEY, id bigint)");
    PreparedStatement claim =
        cql.statement(
            "INSERT INTO "
                + scratch.qualified("plain_claims")
                + " (name, id) VALUES (?, ?) IF NOT EXISTS");
    return new Feature(
        turn -> table.save(data.fresh()),
        turn -> table.saveAsync(data.fresh()),
        turn -> {
          Member member = data.fresh();
          return cql.executeAsync(claim.bind(member.name(), member.id()))
              .thenCompose(claimed -> plainMembers.put(member.name(), 0, columns(member)));
        });
  }

  private IndexedTable<Member> loadSearched() {
    IndexedTable<Member> table =
        open(
            "members",
            Index.named("by_word").partitionBy(KeyPart.words("note")).coveringAll().build(),
            Index.named("by_category").partitionBy("category").coveringAll().build(),
            Index.named("by_score").on("score").coveringAll().build());
    table.saveAll(members);
    table.flush();
    return table;
  }

  private IndexedTable<Member> open(String name, Index... indexes) {
    scratch.createTable(name, Member.DEFINITION);
    IndexedTable<Member> table =
        widerow.table(scratch.keyspace(), name, Member.class).indexes(indexes).open();
    drains.add(table::flush);
    closers.add(table::close);
    return table;
  }

  private WideRows<Long, String> loadWideRow() {
    WideRows<Long, String> rows =
        widerow.wideRows(scratch.keyspace(), "wide").open(Long.class, String.class);
    PlainTable.inBulk(
        members.size(), place -> rows.addAsync("row", (long) place, members.get(place).note()));
    return rows;
  }

  private IndexedCollections loadCollection(boolean covering) {
    IndexedCollections all =
        covering
            ? widerow.coveringCollections(scratch.keyspace(), "covered_items", 1)
            : widerow.collections(scratch.keyspace(), "items");
    drains.add(all::flush);
    closers.add(all::close);
    ItemCollection items = all.collection("club", "members");
    PlainTable.inBulk(
        members.size(),
        i -> items.putAsync(members.get(i).name(), item(members.get(i)).document()));
    all.flush();
    return all;
  }

  private Member some(long turn) {
    return members.get((int) (turn % members.size()));
  }

  private static List<Object> columns(Member member) {
    return List.of(member.id(), member.category(), member.name(), member.note(), member.score());
  }

  private static Item item(Member member) {
    return new Item(
        member.name(),
        JSON.createObjectNode()
            .put("name", member.name())
            .put("category", member.category())
            .put("note", member.note()));
  }

  private static Item parse(String json) {
    try {
      ObjectNode document = (ObjectNode) JSON.readTree(json);
      return new Item(document.path("name").asText(), document);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Condition inCategory(Member some) {
    return where("category").is(some.category());
  }

  private static Condition hasWord(Member some) {
    return where("note").hasWords(firstWord(some));
  }

  private static boolean sharesCategory(Member some, Member other) {
    return some.category().equals(other.category());
  }

  private static boolean sharesWord(Member some, Member other) {
    return (" " + other.note() + " ").contains(" " + firstWord(some) + " ");
  }

  private static String firstWord(Member member) {
    return member.note().substring(0, member.note().indexOf(' '));
  }
}
