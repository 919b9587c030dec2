package io.widerow.collection;

/**
 * What an item can be in: one of an owner's collections, or its connections of one name.
 *
 * @param owner an item's id, or any other text
 * @param name the name of the collection or of the connections
 * @param isConnection true for connections, which are apart from a collection of the same name
 */
public record Container(String owner, String name, boolean isConnection) {
  /**
   * Checks the names.
   *
   * @param owner from 1 to 512 bytes of UTF-8
   * @param name from 1 to 512 bytes of UTF-8
   * @param isConnection true for connections
   * @throws io.widerow.error.InvalidInputException if either is empty or too long
   */
  public Container {
    ItemTable.checkName("An owner's id", owner);
    ItemTable.checkName("The name of a collection or connection", name);
  }
}
