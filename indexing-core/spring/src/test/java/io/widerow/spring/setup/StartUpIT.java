package io.widerow.spring.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.index.Index;
import io.widerow.spring.Applications;
import io.widerow.spring.EntityIndexes;
import io.widerow.spring.WiderowIndex;
import io.widerow.testkit.CassandraExtension;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.config.AbstractCassandraConfiguration;
import org.springframework.data.cassandra.config.DriverConfigLoaderBuilderConfigurer;
import org.springframework.data.cassandra.core.CassandraTemplate;
import org.springframework.data.cassandra.core.ReactiveCassandraTemplate;
import org.springframework.data.cassandra.core.StatementFactory;
import org.springframework.data.cassandra.core.mapping.Table;
import org.springframework.data.cassandra.repository.AllowFiltering;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.cassandra.repository.ReactiveCassandraRepository;
import org.springframework.data.cassandra.repository.config.EnableCassandraRepositories;
import org.springframework.data.cassandra.repository.config.EnableReactiveCassandraRepositories;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import reactor.core.publisher.Flux;

/** How the module joins an application: what it opens, when, and what it refuses. */
class StartUpIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  @Table("notes")
  record Note(@Id int id, String topic, String author) {}

  interface Notes extends CassandraRepository<Note, Integer> {
    @AllowFiltering
    List<Note> findByTopic(String topic);

    Page<Note> findByTopic(String topic, Pageable page);

    Stream<Note> streamByTopic(String topic);
  }

  interface ReactiveNotes extends ReactiveCassandraRepository<Note, Integer> {
    @AllowFiltering
    Flux<Note> findByTopic(String topic);
  }

  @EnableAutoConfiguration
  @EnableCassandraRepositories(considerNestedRepositories = true)
  @EnableReactiveCassandraRepositories(considerNestedRepositories = true)
  static class Application {
    @Bean
    static EntityIndexes noteIndexes() {
      return EntityIndexes.of(Note.class, Index.named("by_topic").partitionBy("topic").build());
    }
  }

  /** Spring Data's own way to make a session, which is the product of a factory bean. */
  static class ClassicConfiguration extends AbstractCassandraConfiguration {
    @Override
    protected String getKeyspaceName() {
      return cassandra.keyspace();
    }

    @Override
    protected String getContactPoints() {
      return cassandra.cluster().contactPoints().get(0).getHostString();
    }

    @Override
    protected int getPort() {
      return cassandra.cluster().contactPoints().get(0).getPort();
    }

    @Override
    protected String getLocalDataCenter() {
      return cassandra.cluster().localDatacenter();
    }

    @Override
    protected DriverConfigLoaderBuilderConfigurer getDriverConfigLoaderBuilderConfigurer() {
      return Applications::tune;
    }
  }

  static class Seed {
    Seed(Notes notes) {
      notes.save(new Note(1, "seeded", "ana"));
    }
  }

  /** It has no repository. */
  @WiderowIndex(name = "by_author", partitionBy = "auther")
  record Misspelt(@Id int id, String author) {}

  @EnableAutoConfiguration
  static class Mistake {
    @Bean
    static EntityIndexes misspelt() {
      return EntityIndexes.of(Misspelt.class);
    }
  }

  private static final Pageable FIRST = PageRequest.of(0, 10);

  @Test
  void anIndexOfATableWithRowsWaitsForItsBuildAndQueriesWorkAsBefore() {
    Note old = new Note(1, "tea", "ana");
    Note added = new Note(2, "tea", "bo");
    cassandra.ddl("CREATE TABLE notes (id int PRIMARY KEY, topic text, author text)");
    cassandra.session().execute("INSERT INTO notes (id, topic, author) VALUES (1, 'tea', 'ana')");

    try (var application =
        Applications.start(cassandra, List.of(Application.class, ClassicConfiguration.class))) {
      Notes notes = application.getBean(Notes.class);
      notes.save(added);

      assertThat(notes.findByTopic("tea")).containsExactlyInAnyOrder(old, added);
      assertThatExceptionOfType(InvalidDataAccessApiUsageException.class)
          .isThrownBy(() -> notes.findByTopic("tea", FIRST))
          .withMessageContaining("not built yet");
      assertThat(health(application).getStatus()).isEqualTo(Status.UP);
      assertThat(health(application).getDetails())
          .containsEntry(cassandra.keyspace() + ".notes", Map.of("by_topic", "write_only"));
    }
    try (var application =
        Applications.start(
            cassandra, List.of(Application.class), "widerow.build-new-indexes=true")) {
      Notes notes = application.getBean(Notes.class);

      assertThat(notes.findByTopic("tea", FIRST)).containsExactly(old, added);

      application.getBean(CqlSession.class).execute("ALTER TABLE notes DROP author");
      assertThat(notes.findByTopic("tea", FIRST))
          .extracting(Note::author)
          .containsExactly(null, null);
      application.getBean(CqlSession.class).execute("ALTER TABLE notes ADD author text");
      notes.save(added);
      assertThat(notes.findByTopic("tea", FIRST))
          .extracting(Note::author)
          .containsExactly(null, "bo");

      Stream<Note> unread = notes.streamByTopic("tea");
      application.getBean(CqlSession.class).execute("DROP TABLE notes");
      assertThatExceptionOfType(DataAccessException.class).isThrownBy(unread::toList);

      application.getBean(CqlSession.class).close();
      assertThat(health(application).getStatus()).isEqualTo(Status.DOWN);
    }
  }

  @Test
  void rowsSavedDuringStartUpAreIndexedAndAnotherTenantNeverSeesThem() {
    String own = cassandra.keyspace() + "_a";
    String other = cassandra.keyspace() + "_b";
    List.of(own, other)
        .forEach(name -> cassandra.cluster().createKeyspace(cassandra.session(), name));
    cassandra.ddl("CREATE TABLE " + other + ".notes (id int PRIMARY KEY, topic text, author text)");
    try (var application =
        Applications.start(
            cassandra,
            List.of(Application.class, Seed.class),
            "spring.cassandra.keyspace-name=" + own)) {
      Notes notes = application.getBean(Notes.class);
      ReactiveNotes reactive = application.getBean(ReactiveNotes.class);

      assertThat(notes.findByTopic("seeded", FIRST)).hasSize(1);
      assertThat(reactive.findByTopic("seeded").count().block()).isEqualTo(1);

      StatementFactory.KeyspaceProvider tenant = (entity, table) -> CqlIdentifier.fromCql(other);
      application
          .getBean(CassandraTemplate.class)
          .getStatementFactory()
          .setKeyspaceProvider(tenant);
      application
          .getBean(ReactiveCassandraTemplate.class)
          .getStatementFactory()
          .setKeyspaceProvider(tenant);

      assertThat(notes.findByTopic("seeded")).isEmpty();
      assertThat(reactive.findByTopic("seeded").count().block()).isZero();
      assertThatThrownBy(() -> notes.findByTopic("seeded", FIRST))
          .hasMessageContaining("another table");
    } finally {
      cassandra.ddl("DROP KEYSPACE " + own, "DROP KEYSPACE " + other);
    }
  }

  @Test
  void indexesAreReadyAfterSpringDataHasDroppedAndMadeTheSchemaAgain() {
    String keyspace = cassandra.keyspace() + "_c";
    cassandra.cluster().createKeyspace(cassandra.session(), keyspace);
    try {
      for (String action : List.of("recreate", "recreate", "recreate_drop_unused")) {
        try (var application =
            Applications.start(
                cassandra,
                List.of(Application.class),
                "spring.cassandra.keyspace-name=" + keyspace,
                "spring.cassandra.schema-action=" + action)) {
          Notes notes = application.getBean(Notes.class);
          assertThat(notes.findByTopic("tea", FIRST)).isEmpty();
          Note saved = notes.save(new Note(1, "tea", action));
          assertThat(notes.findByTopic("tea", FIRST)).containsExactly(saved);
        }
      }
    } finally {
      cassandra.ddl("DROP KEYSPACE " + keyspace);
    }
  }

  @Test
  void aMistakeInAnAnnotationStopsTheStart() {
    assertStops(
        () ->
            Applications.start(
                cassandra, List.of(Mistake.class), "spring.cassandra.schema-action=none"),
        "@WiderowIndex by_author of",
        "auther");
  }

  @Test
  void indexesOnASessionThatWouldNotKeepThemStopTheStart() {
    assertStops(
        () ->
            Applications.start(
                cassandra,
                List.of(Application.class),
                "spring.cassandra.schema-action=none",
                "widerow.excluded-sessions=cassandraSession"),
        "writes would miss");
  }

  private static void assertStops(Runnable start, String... reasons) {
    assertThatThrownBy(start::run).hasMessageContainingAll(reasons);
  }

  private static Health health(ApplicationContext application) {
    return application.getBean("widerowHealthIndicator", HealthIndicator.class).health();
  }
}
