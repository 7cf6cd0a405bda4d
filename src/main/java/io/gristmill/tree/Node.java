package io.gristmill.tree;

/**
 * A node of a tree, with the fields of Paddle's {@code IndexNode}.
 *
 * @param id its row in the embedding table, unsigned
 * @param itemName empty if the node has none
 */
public record Node(long id, boolean isLeaf, float probability, String itemName) {
  /** What stands at a code that holds no node: Paddle's "fake node". */
  public static final Node ABSENT = new Node(0, false, 0, "");
}
