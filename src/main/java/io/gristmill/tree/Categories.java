package io.gristmill.tree;

import com.carrotsearch.hppc.IntArrayList;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Items with a category each. Categories that sort next to each other count as alike: whole numbers
 * by value, and then texts by character, so paths such as {@code food/fruit} keep their hierarchy.
 */
public final class Categories extends Catalogue {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]{1,30}");

  private final Map<String, Integer> numbers = new HashMap<>();
  private final IntArrayList numberOfRow = new IntArrayList();

  /**
   * Adds an item. One that comes again keeps its first category, as in PaddleRec.
   *
   * @return false if the item already has another category
   */
  public boolean add(String item, String category) {
    int row = addIfNew(item);
    int number = numbers.computeIfAbsent(category, unused -> numbers.size());
    if (row == ABSENT) {
      numberOfRow.add(number);
    }
    return row == ABSENT || numberOfRow.get(row) == number;
  }

  /** Descending, which puts each item at the very code that PaddleRec's builder gives it. */
  @Override
  int[] arrange(int branch, long seed, DoubleConsumer progress) {
    int[] ascending = sortedRows();
    int[] descending = new int[size()];
    Arrays.setAll(descending, i -> ascending[size() - 1 - i]);
    return descending;
  }

  /**
   * The neighbour is the tree's item that sorts just before, unless the one after is more alike.
   */
  @Override
  IntUnaryOperator neighboursIn(Nodes nodes) {
    int[] sorted = sortedRows();
    int[] neighbours = new int[size()];
    int known = ABSENT;
    for (int row : sorted) {
      known = nodes.leafOfItem(names.item(row)) == Nodes.ABSENT ? known : row;
      neighbours[row] = known;
    }
    for (int i = sorted.length - 1; i >= 0; i--) {
      int row = sorted[i];
      int before = neighbours[row];
      known = before == row ? row : known;
      if (before == ABSENT || (!together(row, before) && together(row, known))) {
        neighbours[row] = known;
      }
    }
    return row -> nodes.leafOfItem(names.item(neighbours[row]));
  }

  private boolean together(int row, int other) {
    return numberOfRow.get(row) == numberOfRow.get(other);
  }

  /** By category, and then by item. */
  private int[] sortedRows() {
    long[] keys = new long[size()];
    Arrays.setAll(keys, names::item);
    int[] byItem = Order.of(keys, size());
    int[] ranks = categoryRanks();
    Arrays.setAll(keys, i -> ranks[numberOfRow.get(byItem[i])]);
    return Arrays.stream(Order.of(keys, size())).map(i -> byItem[i]).toArray();
  }

  private int[] categoryRanks() {
    List<Category> sorted =
        numbers.entrySet().stream()
            .map(entry -> Category.of(entry.getKey(), entry.getValue()))
            .sorted(Category.ORDER)
            .toList();
    int[] ranks = new int[sorted.size()];
    for (int rank = 0; rank < ranks.length; rank++) {
      ranks[sorted.get(rank).number()] = rank;
    }
    return ranks;
  }

  private record Category(String text, @Nullable BigInteger value, int number) {
    static final Comparator<Category> ORDER =
        Comparator.comparing(Category::value, Comparator.nullsLast(BigInteger::compareTo))
            .thenComparing(Category::text);

    static Category of(String text, int number) {
      return new Category(
          text, WHOLE_NUMBER.matcher(text).matches() ? new BigInteger(text) : null, number);
    }
  }
}
