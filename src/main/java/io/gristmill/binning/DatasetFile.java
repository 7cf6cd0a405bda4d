package io.gristmill.binning;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gristmill.DataException;
import io.gristmill.store.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads, writes and merges LightGBM's binary Dataset files. A file that is cut off, concatenated or
 * corrupt is a {@link DataException} that says where.
 */
public final class DatasetFile {
  private DatasetFile() {}

  /** Whether a file that starts with these bytes is a Dataset. */
  public static boolean recognises(byte[] head) {
    return DatasetFormat.startsWithToken(head);
  }

  /** Reads and checks a whole file, which may be gzipped. */
  public static Dataset read(Path file) throws IOException {
    try (InputStream in = LocalFiles.open(file)) {
      return read(file.toString(), in);
    }
  }

  /** Reads and checks a stream to its end. The name is for error messages. */
  public static Dataset read(String name, InputStream in) throws IOException {
    return DatasetFormat.read(name, in, true);
  }

  /** Reads the schema of a file and steps over its binned rows. */
  public static DatasetSchema readSchema(Path file) throws IOException {
    try (InputStream in = LocalFiles.open(file)) {
      return readSchema(file.toString(), in);
    }
  }

  public static DatasetSchema readSchema(String name, InputStream in) throws IOException {
    return DatasetFormat.read(name, in, false).schema();
  }

  /** Where the {@link DatasetSchema#loadingParameters loading parameters} of a file stand. */
  public static Path parametersPath(Path file) {
    return file.resolveSibling(file.getFileName() + ".params");
  }

  /** Writes a Dataset whole or not at all, with its loading parameters beside it. */
  public static void write(Dataset dataset, Path file) throws IOException {
    // Nested, so that neither file takes its place unless both could be written.
    LocalFiles.write(
        parametersPath(file),
        out -> {
          out.write(dataset.schema().loadingParameters().getBytes(UTF_8));
          LocalFiles.write(file, dataset::writeTo);
        });
  }

  /**
   * Joins the rows of shards in the order given, holding one shard at a time besides the result.
   *
   * @throws DataException if their bins differ, or only some have weights or queries
   */
  public static Dataset merge(List<Path> shards) throws IOException {
    Dataset first = read(shards.get(0));
    DatasetBuilder builder = new DatasetBuilder(first.schema());
    builder.add(first);
    for (Path shard : shards.subList(1, shards.size())) {
      Dataset dataset = read(shard);
      try {
        builder.add(dataset);
      } catch (DataException e) {
        throw new DataException(
            "cannot merge " + shard + " with " + shards.get(0) + ": " + e.getMessage(), e);
      }
    }
    return builder.build();
  }
}
