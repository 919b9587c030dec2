package io.widerow.collection;

/** What an item can be in: a collection of {@code owner}, or its connections of one name. */
public record Container(String owner, String name, boolean isConnection) {
  public Container {
    ItemTable.checkName("An owner's id", owner);
    ItemTable.checkName("The name of a collection or connection", name);
  }
}
