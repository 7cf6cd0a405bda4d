package io.gristmill.chunk;

/** The chunks of one sequence, in order, in arrays that are used again for the next. */
final class Segments {
  int count;
  int[] begins = new int[0];

  /** One past each chunk's last token. */
  int[] ends = new int[0];

  int[] types = new int[0];

  /**
   * Finds the lenient chunks. Where chunks lie is as good as random to the processor, so both loops
   * always write, and only sometimes advance, in place of branching.
   */
  void find(int[] tags, int length, int firstCountedType) {
    if (begins.length <= length) {
      begins = new int[2 * length + 1];
      ends = new int[begins.length];
      types = new int[begins.length];
    }
    int[] cuts = begins;
    int runs = 0;
    int previous = Tag.OUTSIDE;
    for (int i = 0; i < length; i++) {
      cuts[runs] = i;
      runs += Tag.breaks(previous, tags[i]);
      previous = tags[i];
    }
    cuts[runs] = length;
    int kept = 0;
    for (int run = 0; run < runs; run++) {
      int begin = cuts[run];
      int type = Tag.type(tags[begin]);
      ends[kept] = cuts[run + 1];
      begins[kept] = begin;
      types[kept] = type;
      kept += (firstCountedType - 1 - type) >>> 31;
    }
    count = kept;
  }

  void keepWellFormed(Scheme.Rule rule, int[] tags, int length) {
    int kept = 0;
    for (int chunk = 0; chunk < count; chunk++) {
      int begin = rule.keptFrom(tags, length, begins[chunk], ends[chunk]);
      if (begin < ends[chunk]) {
        begins[kept] = begin;
        ends[kept] = ends[chunk];
        types[kept++] = types[chunk];
      }
    }
    count = kept;
  }
}
