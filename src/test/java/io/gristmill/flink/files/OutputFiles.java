package io.gristmill.flink.files;

import io.gristmill.testing.Batches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An output folder, as a reader who globs it sees it. */
final class OutputFiles {
  private OutputFiles() {}

  static List<Path> files(Path folder, String extension) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(file -> file.toString().endsWith(extension)).sorted().toList();
    }
  }

  static List<Batches> streams(Path folder) throws IOException {
    List<Batches> streams = new ArrayList<>();
    for (Path file : files(folder, ".arrow")) {
      streams.add(Batches.of(Files.readAllBytes(file)));
    }
    return streams;
  }
}
