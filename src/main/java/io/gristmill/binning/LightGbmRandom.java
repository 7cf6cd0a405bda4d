package io.gristmill.binning;

import java.util.BitSet;

/** LightGBM's random numbers. The sample and the group order depend on every single draw. */
final class LightGbmRandom {
  private int state;

  LightGbmRandom(int seed) {
    state = seed;
  }

  int next15() {
    return next31() >>> 16;
  }

  int next31() {
    state = 214013 * state + 2531011;
    return state & Integer.MAX_VALUE;
  }

  /** Picks k ascending numbers below n, where {@code 0 <= k <= n}. */
  int[] pick(int n, int k) {
    int[] picked = new int[k];
    if (k == n) {
      for (int i = 0; i < k; i++) {
        picked[i] = i;
      }
    } else if (k > 1 && k > n / (Math.log(k) / Math.log(2))) {
      pickByScan(n, picked);
    } else {
      pickByDraws(n, picked);
    }
    return picked;
  }

  private void pickByScan(int n, int[] picked) {
    int taken = 0;
    for (int i = 0; i < n; i++) {
      if ((long) next15() * (n - i) < (long) (picked.length - taken) << 15) {
        picked[taken++] = i;
      }
    }
  }

  /** Floyd's algorithm. */
  private void pickByDraws(int n, int[] picked) {
    BitSet taken = new BitSet(n);
    for (int last = n - picked.length; last < n; last++) {
      int drawn = next31() % (last + 1);
      taken.set(taken.get(drawn) ? last : drawn);
    }
    for (int i = 0, next = 0; i < picked.length; next = picked[i++] + 1) {
      picked[i] = taken.nextSetBit(next);
    }
  }
}
