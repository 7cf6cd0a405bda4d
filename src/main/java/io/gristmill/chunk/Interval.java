package io.gristmill.chunk;

/** A confidence interval for F1. */
public record Interval(double low, double high) {
  /** The normal quantile of a two-sided 95% interval. */
  public static final double Z_95 = 1.959964;

  /** How many sequences' worth of the worst case is mixed into the variance that was seen. */
  private static final double CAUTION = 2;

  /**
   * F1 is a ratio of sums over sequences, 2 Σc / Σd, for c correct among d gold and predicted
   * chunks. Errors cluster within a sequence, so the variance is the ratio estimator's, with the
   * sequence as the unit. It sets an effective sample size for Wilson's interval, which stays
   * inside 0 to 1 and keeps a width when everything is right.
   */
  static Interval around(double f1, double sumD, double sumCC, double sumCD, double sumDD) {
    double sequences = Math.max(1, sumD * sumD / sumDD);
    double residuals = Math.max(0, 4 * sumCC - 4 * f1 * sumCD + f1 * f1 * sumDD);
    // At worst each sequence is wholly right or wholly wrong.
    double worst = f1 * (1 - f1) * sumDD;
    double seen = worst > 0 ? residuals / worst : 1;
    double share = (seen * sequences + CAUTION) / (sequences - 1 + CAUTION);
    return wilson(f1, sequences / share);
  }

  private static Interval wilson(double share, double size) {
    double pull = Z_95 * Z_95 / size;
    double centre = (share + pull / 2) / (1 + pull);
    double half = Math.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
    return new Interval(
        share == 0 ? 0 : Math.max(0, centre - half), share == 1 ? 1 : Math.min(1, centre + half));
  }
}
