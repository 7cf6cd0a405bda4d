/**
 * The tree index of tree-based retrieval (TDM), in Paddle's file format: building, growing,
 * look-ups, layerwise sampling and beam search.
 *
 * <p>Four kinds of number name things here:
 *
 * <ul>
 *   <li>an <em>item</em> is a user's id for a thing, by the rule of {@link
 *       io.gristmill.sample.Ids};
 *   <li>a <em>node id</em> is a row of the embedding table: unsigned, with 0 kept for padding;
 *   <li>a <em>code</em> is a place in the tree: the children of {@code c} are {@code c * branch +
 *       1} to {@code c * branch + branch};
 *   <li>a <em>position</em> is a node's rank among the stored codes. It never leaves this package.
 * </ul>
 */
@NullMarked
package io.gristmill.tree;

import org.jspecify.annotations.NullMarked;
