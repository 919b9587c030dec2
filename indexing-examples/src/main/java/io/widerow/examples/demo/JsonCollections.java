package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** Schemaless items in containers' collections, searched there by any property. */
final class JsonCollections {
  private JsonCollections() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    try (IndexedCollections items = Widerow.on(session).collections(keyspace, "items")) {
      ItemCollection employees = items.collection("company", "employees");
      employees.put("e1", person("bob", 5, "san francisco"));
      employees.put("e2", person("fred", 6, "san diego"));
      employees.put("e3", person("bill", 6.5, "santa clara"));
      out.println("Named fred: " + ids(employees.find(where("name").is("fred"))));
      out.println("Height from 6 to 10: " + ids(employees.find(where("height").between(6, 10))));
      out.println("In san ...: " + ids(employees.find(where("address.city").startsWith("san "))));

      // One write updates the index of every container that the item is in.
      ItemCollection choir = items.collection("club", "choir");
      choir.add("e2");
      items.set("e2", "name", "steve");
      out.println("Employees by name: " + ids(employees.members().orderBy("name")));
      out.println("steve in the choir: " + ids(choir.find(where("name").is("steve"))));

      items.connections("e1", "manages").add("e3");
      out.println("e1 manages: " + ids(items.connections("e1", "manages").members()));
      out.println("e3 is managed by: " + items.connectedTo("e3", "manages"));
    }
  }

  private static ObjectNode person(String name, double height, String city) {
    ObjectNode person =
        JsonNodeFactory.instance.objectNode().put("name", name).put("height", height);
    person.putObject("address").put("city", city);
    return person;
  }

  private static List<String> ids(Find<Item> query) {
    return query.stream().map(Item::id).toList();
  }
}
