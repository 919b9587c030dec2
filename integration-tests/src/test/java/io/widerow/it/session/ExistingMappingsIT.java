package io.widerow.it.session;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.mapper.annotations.Computed;
import com.datastax.oss.driver.api.mapper.annotations.CqlName;
import com.datastax.oss.driver.api.mapper.annotations.HierarchyScanStrategy;
import com.datastax.oss.driver.api.mapper.annotations.NamingStrategy;
import com.datastax.oss.driver.api.mapper.annotations.PartitionKey;
import com.datastax.oss.driver.api.mapper.annotations.PropertyStrategy;
import com.datastax.oss.driver.api.mapper.annotations.Transient;
import com.datastax.oss.driver.api.mapper.annotations.TransientProperties;
import com.datastax.oss.driver.api.mapper.entity.naming.GetterStyle;
import com.datastax.oss.driver.api.mapper.entity.naming.NameConverter;
import com.datastax.oss.driver.api.mapper.entity.naming.SetterStyle;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.entity.ColumnName;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Classes that an application has already: JavaBeans, and those annotated for the driver's mapper.
 */
@SuppressWarnings("UnusedMethod") // They are called by reflection.
class ExistingMappingsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  static class Identified<K> {
    K id;

    public K getId() {
      return id;
    }

    public void setId(K id) {
      this.id = id;
    }
  }

  static class Stop {
    private String city;

    public String getCity() {
      return city;
    }

    public void setCity(String city) {
      this.city = city;
    }
  }

  static class Bean extends Identified<Integer> {
    @ColumnName("Full Name")
    private String name;

    private boolean paid;
    private List<Stop> route;
    private transient String cache;

    public String getName() {
      return name;
    }

    public void setName(String name) {
      this.name = name;
    }

    public boolean isPaid() {
      return paid;
    }

    public void setPaid(boolean paid) {
      this.paid = paid;
    }

    public List<Stop> getRoute() {
      return route;
    }

    public void setRoute(List<Stop> route) {
      this.route = route;
    }

    public String getCache() {
      return cache;
    }

    public void setCache(String cache) {
      this.cache = cache;
    }

    public String getLabel() {
      return "#" + id;
    }
  }

  static class Prefixed implements NameConverter {
    @Override
    public String toCassandraName(String javaName) {
      return "c_" + javaName;
    }
  }

  @HierarchyScanStrategy(scanAncestors = false)
  @NamingStrategy(customConverterClass = Prefixed.class)
  @PropertyStrategy(getterStyle = GetterStyle.FLUENT, setterStyle = SetterStyle.FLUENT)
  @TransientProperties("draft")
  static class Fluent extends Stop {
    @CqlName("ID")
    private int number;

    private String note;

    int number() {
      return number;
    }

    void number(int number) {
      this.number = number;
    }

    String note() {
      return note;
    }

    void note(String note) {
      this.note = note;
    }

    String draft() {
      return "draft";
    }

    void draft(String draft) {
      note = draft;
    }
  }

  @PropertyStrategy(mutable = false)
  static class Immutable {
    @Computed("writetime(paid)")
    private final long written;

    @CqlName("\"Full Name\"")
    private final String name;

    private final String cNote;
    @PartitionKey private final int id;

    Immutable(int id, String name, String cNote, long written) {
      this.id = id;
      this.name = name;
      this.cNote = cNote;
      this.written = written;
    }

    int getId() {
      return id;
    }

    String getName() {
      return name;
    }

    String getCNote() {
      return cNote;
    }

    long getWritten() {
      return written;
    }
  }

  /**
   * Its parameters' names are not its fields', so they cannot help even if they are compiled in.
   */
  static class Swapped {
    @CqlName("\"Full Name\"")
    private final String name;

    private final String cNote;

    Swapped(String first, String second) {
      cNote = first;
      name = second;
    }

    String getName() {
      return name;
    }

    String getCNote() {
      return cNote;
    }
  }

  record Annotated(
      @Transient int spare, @PartitionKey int id, @CqlName("\"Full Name\"") String name) {}

  @BeforeAll
  static void createTable() {
    keyspace.ddl(
        "CREATE TYPE stop (city text)",
        "CREATE TABLE parcels (id int PRIMARY KEY, \"Full Name\" text, c_note text, paid boolean, route list<frozen<stop>>)");
  }

  private static <T> IndexedTable<T> open(Class<T> type) {
    return Widerow.on(keyspace.session())
        .table(keyspace.name(), "parcels", type)
        .indexes(Index.named("by_name").dynamic().on("Full Name").build())
        .open();
  }

  private static String stored(int id) {
    return keyspace
        .session()
        .execute("SELECT * FROM parcels WHERE id = ?", id)
        .one()
        .getFormattedContents();
  }

  @Test
  void aJavaBeanIsSavedAndFoundWithItsInheritedAndNestedProperties() {
    Stop stop = new Stop();
    stop.setCity("Oslo");
    Bean bean = new Bean();
    bean.setId(1);
    bean.setName("Ann");
    bean.setPaid(true);
    bean.setRoute(List.of(stop));

    try (IndexedTable<Bean> table = open(Bean.class)) {
      table.save(bean);

      assertThat(stored(1))
          .isEqualTo("[id:1, \"Full Name\":'Ann', c_note:NULL, paid:true, route:[{city:'Oslo'}]]");
      assertThat(table.find(where("Full Name").is("Ann")).list())
          .singleElement()
          .usingRecursiveComparison()
          .isEqualTo(bean);
    }
  }

  @Test
  void theMappersStrategiesChooseTheAccessorsAndTheNames() {
    Fluent entity = new Fluent();
    entity.number(2);
    entity.note("fragile");

    try (IndexedTable<Fluent> table = open(Fluent.class)) {
      table.save(entity);

      assertThat(stored(2)).contains("c_note:'fragile'");
      assertThat(table.get(2).orElseThrow()).usingRecursiveComparison().isEqualTo(entity);
    }
  }

  @Test
  void anImmutableEntityIsMadeByItsConstructorUnlessThatWouldSwapValues() {
    try (IndexedTable<Immutable> table = open(Immutable.class)) {
      table.save(new Immutable(3, "Bo", "heavy", 9));

      assertThat(stored(3)).contains("\"Full Name\":'Bo', c_note:'heavy'");
      assertThat(table.get(3).orElseThrow())
          .usingRecursiveComparison()
          .isEqualTo(new Immutable(3, "Bo", "heavy", 0));
      assertThat(table.find(where("Full Name").is("Bo")).select(Annotated.class).list())
          .containsExactly(new Annotated(0, 3, "Bo"));
    }
    try (IndexedTable<Swapped> table = open(Swapped.class)) {
      assertThatThrownBy(() -> table.get(3))
          .isInstanceOf(SchemaException.class)
          .hasMessageContaining("-parameters");
    }
  }
}
