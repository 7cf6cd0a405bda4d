package io.gristmill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Simulated samples in the shapes that the suites share. A shape makes one line from a source of
 * randomness: {@code Shapes.write(file, 1000, Shapes::criteo)}.
 */
public final class Shapes {
  public static final List<String> CRITEO_NUMBERS = names("I", 13);
  public static final List<String> CRITEO_CATEGORIES = names("C", 26);
  public static final List<String> CRITEO_COLUMNS =
      Stream.of(List.of("label"), CRITEO_NUMBERS, CRITEO_CATEGORIES).flatMap(List::stream).toList();
  public static final int SPARSE_FEATURES = 10_000;
  public static final int HIGGS_FEATURES = 28;

  private static final long SEED = 20_130_812;
  private static final int[] CATEGORY_SIZES = {4, 10, 30, 100, 1000, 10_000, 100_000};

  private Shapes() {}

  /** Makes one line, without its line break. */
  public interface Shape extends Function<SplittableRandom, String> {}

  /** The same lines on every call. */
  public static Stream<String> lines(int count, Shape shape) {
    SplittableRandom random = new SplittableRandom(SEED);
    return IntStream.range(0, count).mapToObj(line -> shape.apply(random));
  }

  public static Path write(Path file, int count, Shape shape) throws IOException {
    try (Writer out = Files.newBufferedWriter(file, UTF_8)) {
      for (String line : (Iterable<String>) lines(count, shape)::iterator) {
        out.append(line).append('\n');
      }
    }
    return file;
  }

  /** A label, 13 heavy-tailed counts (20% missing) and 26 names of 8 hex digits (11% missing). */
  public static String criteo(SplittableRandom random) {
    return String.join("\t", criteoCells(random, true));
  }

  /** As {@link #criteo}, with categories as integer codes, which LightGBM needs. */
  public static String criteoCodes(SplittableRandom random) {
    return String.join("\t", criteoCells(random, false));
  }

  /** As {@link #criteo}, as a JSON object that leaves out what is missing. */
  public static String criteoJson(SplittableRandom random) {
    List<String> cells = criteoCells(random, true);
    StringBuilder line = new StringBuilder("{\"label\":").append(cells.get(0));
    for (int column = 1; column < cells.size(); column++) {
      String quote = column > CRITEO_NUMBERS.size() ? "\"" : "";
      if (!cells.get(column).isEmpty()) {
        line.append(",\"").append(CRITEO_COLUMNS.get(column)).append("\":");
        line.append(quote).append(cells.get(column)).append(quote);
      }
    }
    return line.append('}').toString();
  }

  /** A label and 100 of 10,000 features, with three decimals. */
  public static String libsvm(SplittableRandom random) {
    return libsvm(random, 100, SPARSE_FEATURES, 3);
  }

  /** A label and ascending pairs. With no decimals the values are small counts. */
  public static String libsvm(SplittableRandom random, int pairs, int features, int decimals) {
    StringBuilder line = new StringBuilder().append(random.nextInt(2));
    int stride = features / pairs;
    for (int pair = 0; pair < pairs; pair++) {
      line.append(' ').append(pair * stride + random.nextInt(stride)).append(':');
      if (decimals == 0) {
        line.append(1 + count(random, 1) % 100);
      } else {
        decimal(line, random.nextDouble(0.001, 1), decimals);
      }
    }
    return line.toString();
  }

  /** A label and 28 tab-separated normal values with six decimals. */
  public static String higgs(SplittableRandom random) {
    StringBuilder line = new StringBuilder().append(random.nextInt(2));
    for (int column = 0; column < HIGGS_FEATURES; column++) {
      decimal(line.append('\t'), random.nextGaussian(), 6);
    }
    return line.toString();
  }

  /** A shop's JSON: clicked, price, brand, an item from 1 to {@code items}, and its history. */
  public static String purchase(SplittableRandom random, int items, int history) {
    StringBuilder line = new StringBuilder("{\"clicked\":").append(random.nextInt(2));
    decimal(line.append(",\"price\":"), Math.exp(2 + random.nextGaussian()), 2);
    line.append(",\"brand\":\"brand-").append(popular(random, 1000));
    line.append("\",\"item\":").append(1 + random.nextInt(items)).append(",\"history\":[");
    for (int i = 0; i < history; i++) {
      line.append(i == 0 ? "" : ",").append(1 + random.nextInt(items));
    }
    return line.append("]}").toString();
  }

  private static List<String> criteoCells(SplittableRandom random, boolean hex) {
    List<String> cells = new ArrayList<>(CRITEO_COLUMNS.size());
    cells.add(random.nextInt(4) == 0 ? "1" : "0");
    for (int column = 0; column < CRITEO_NUMBERS.size(); column++) {
      cells.add(random.nextInt(5) == 0 ? "" : Long.toString(count(random, 1 + column % 4)));
    }
    for (int column = 0; column < CRITEO_CATEGORIES.size(); column++) {
      int code = popular(random, CATEGORY_SIZES[column % CATEGORY_SIZES.length]);
      String name =
          hex
              ? HexFormat.of().toHexDigits((code * 31 + column) * 0x9e3779b1)
              : Integer.toString(code);
      cells.add(random.nextInt(9) == 0 ? "" : name);
    }
    return cells;
  }

  /** Log-normal, so that a few counts are huge. */
  private static long count(SplittableRandom random, int scale) {
    return (long) Math.exp(scale * (1 + random.nextGaussian() / 2));
  }

  /** One of {@code size} values, the nth about 1/n as often as the first. */
  private static int popular(SplittableRandom random, int size) {
    return (int) Math.pow(size + 1, random.nextDouble()) - 1;
  }

  private static void decimal(StringBuilder line, double value, int decimals) {
    long unit = (long) Math.pow(10, decimals);
    long scaled = Math.round(Math.abs(value) * unit);
    line.append(value < 0 ? "-" : "").append(scaled / unit).append('.');
    line.append(Long.toString(unit + scaled % unit), 1, decimals + 1);
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(number -> prefix + number).toList();
  }
}
