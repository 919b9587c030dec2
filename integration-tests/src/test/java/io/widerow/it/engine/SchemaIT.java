package io.widerow.it.engine;

import static io.widerow.index.KeyPart.elements;
import static io.widerow.index.KeyPart.keys;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.widerow.TableBuilder;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is created when a table is opened, and what is refused. */
class SchemaIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  @Test
  void withoutDdlRightsTheCqlIsGivenAndThenOnlyValidated() {
    tables.create(User.COLUMNS);
    TableBuilder<User> builder =
        tables
            .builder(Options.builder().createTables(false), User.class)
            .indexes(Index.named("by_name").on("name").build());
    List<String> cql = builder.schemaCql();

    assertThatThrownBy(builder::open)
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining(Iterables.getLast(cql));
    keyspace.ddl(cql.toArray(String[]::new));
    assertThat(keyspace.requests().during(() -> tables.open(builder).save(User.in(1, "Oslo"))))
        .noneMatch(request -> request.toString().startsWith("CREATE"));
  }

  @Test
  void aChangedDefinitionAndANewerFormatAreRefused() {
    tables.users(User.BY_NAME).close();
    tables.skipCheck();
    Index folded = Index.named("by_name").on(text("name").ignoreCase()).dynamic().build();

    assertThatThrownBy(() -> tables.open(User.class, folded))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("by_name", "parts was", "ignoreCase");

    keyspace
        .session()
        .execute(
            "UPDATE widerow_catalog SET format = 99 WHERE table_name = ? AND index_id = ?",
            tables.name(),
            tables.helpers().indexIds().get(0));
    assertThatThrownBy(() -> tables.open(User.class))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("format 99", "upgrade");
  }

  @Test
  void tablesThatWouldVoidThePromisesAreRefused() {
    tables.create(User.COLUMNS, "read_repair = 'NONE'");
    assertRefused(Index.named("i").on("name"), "read_repair");

    tables.create("id int PRIMARY KEY, hits counter");
    assertRefused(Index.named("i").on("hits"), "counter");
  }

  @Test
  void indexesThatCannotBeKeptAreRefusedWithTheReason() {
    tables.create(
        "p int, c int, owner text STATIC, n int, wait duration, tags set<text>, PRIMARY KEY (p, c)");

    assertRefused(Index.named("i").on("owner"), "owner is static");
    assertRefused(Index.named("i").on("n").covering("owner"), "owner is static");
    assertRefused(Index.named("i").on("n").onlyWhere(where("owner").is("ana")), "owner is static");
    assertRefused(Index.named("i").on("nn"), "no column nn");
    assertRefused(Index.named("i").on("n.x"), "has no fields");
    assertRefused(Index.named("i").on("wait"), "has no order");
    assertRefused(Index.named("i").on("tags"), "elements()");
    assertRefused(Index.named("i").on(keys("tags")), "has no keys");
    assertRefused(Index.named("i").on(text("n").ignoreCase()), "is not text");
    assertRefused(Index.named("i").on("n").layout(Layout.bucketedByPrefix(1)), "must be text");
    assertRefused(Index.named("i").on(elements("tags")).unique(), "single-cell");
    assertRefused(Index.named("i").on("n").onlyWhere(where("n").is("many")), "does not fit");
    assertThat(
            keyspace
                .session()
                .getMetadata()
                .getKeyspace(keyspace.name())
                .orElseThrow()
                .getTables()
                .keySet())
        .noneMatch(table -> table.asInternal().startsWith(tables.name() + "_"));
  }

  private void assertRefused(Index.Builder index, String reason) {
    assertThatThrownBy(() -> tables.open(EntityRow.class, index.build()))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining(reason);
  }
}
