package io.gristmill.chunk;

import java.util.Collection;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Scores averaged over the types seen in gold or predictions. As in seqeval, a type's undefined
 * precision or recall counts as 0; an average over nothing is null.
 */
public record Average(@Nullable Double precision, @Nullable Double recall, @Nullable Double f1) {

  /** Every type weighs the same. */
  public static Average macro(Collection<Tally> types) {
    return of(types, type -> 1);
  }

  /** A type weighs as much as it has gold chunks. */
  public static Average weighted(Collection<Tally> types) {
    return of(types, Tally::gold);
  }

  private static Average of(Collection<Tally> types, ToLongFunction<Tally> weight) {
    return new Average(
        mean(types, weight, Tally::precision),
        mean(types, weight, Tally::recall),
        mean(types, weight, Tally::f1));
  }

  private static @Nullable Double mean(
      Collection<Tally> types,
      ToLongFunction<Tally> weight,
      Function<Tally, @Nullable Double> score) {
    double sum = 0;
    long weights = 0;
    boolean defined = false;
    for (Tally type : types) {
      Double value = score.apply(type);
      weights += weight.applyAsLong(type);
      if (value != null) {
        sum += value * weight.applyAsLong(type);
        defined = true;
      }
    }
    return defined && weights > 0 ? sum / weights : null;
  }
}
