package io.gristmill.flink.files;

import io.gristmill.SettingsException;
import io.gristmill.store.Store;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableWriter;

/**
 * The names of one run's files, which sort in the order that they were written in each epoch:
 *
 * <pre>
 * JOB-RUN-RUNID-eEPOCH-cCHECKPOINT-sSUBTASK-NUMBER.arrow
 * </pre>
 *
 * <p>CHECKPOINT is at most the last one before the file was begun, and at least the one that its
 * writer started from. So after a restore, a draft with that number or a higher one is abandoned.
 * File systems that write drafts as files put a dot before the name.
 */
record OutputFolder(String location, String job, int run, String runId) implements Serializable {
  private static final String REJECTED = "rejected";
  private static final Store STORE = new FlinkStore();

  String name(int epoch, long checkpoint, int subtask, int number) {
    return String.format(
        Locale.ROOT,
        "%s-%03d-%s-e%05d-c%09d-s%03d-%05d",
        job,
        run,
        runId,
        epoch,
        checkpoint,
        subtask,
        number);
  }

  Path shard(String name) {
    return new Path(FlinkStore.path(location), name);
  }

  Path rejects(String name) {
    return new Path(shard(REJECTED), name);
  }

  RecoverableWriter writer() throws IOException {
    try {
      return FlinkStore.fileSystem(location).createRecoverableWriter();
    } catch (UnsupportedOperationException e) {
      throw new SettingsException(
          "output.files: the file system of %s cannot commit files exactly once; on S3, use Flink's Hadoop plugin (s3a://)"
              .formatted(location),
          e);
    }
  }

  void create() throws IOException {
    writer();
    try {
      FlinkStore.fileSystem(location).mkdirs(FlinkStore.path(location));
    } catch (FileAlreadyExistsException e) {
      throw new SettingsException("output.files: " + location + " is a file; name a folder", e);
    }
    if (STORE.localPath(location).filter(path -> !Files.isWritable(path)).isPresent()) {
      throw new SettingsException(
          "output.files: cannot write to " + location + "; check the path and its permissions");
    }
  }

  /** Whether any run of this job has committed a file. */
  boolean holdsOutput() throws IOException {
    return !find("").isEmpty();
  }

  /**
   * Deletes the drafts that a crash left and no checkpoint will commit.
   *
   * @param restored the checkpoint that the job starts from, or 0
   * @param subtasks whose drafts; another subtask may already be writing new ones
   */
  void deleteAbandoned(long restored, IntPredicate subtasks) throws IOException {
    for (Found draft : find(".")) {
      // A savepoint may hold drafts of another run, which are about to be committed.
      boolean abandoned = draft.runId.equals(runId) ? draft.checkpoint >= restored : restored == 0;
      if (abandoned && subtasks.test(draft.subtask)) {
        draft.path.getFileSystem().delete(draft.path, false);
      }
    }
  }

  private record Found(Path path, String runId, long checkpoint, int subtask) {}

  /** This job's files, of any run, whose names follow a prefix. */
  private List<Found> find(String prefix) throws IOException {
    Pattern names =
        Pattern.compile(
            Pattern.quote(prefix + job) + "-\\d+-(\\w+)-e\\d+-c(\\d+)-s(\\d+)-\\d+\\.[\\w.-]+");
    List<Found> found = new ArrayList<>();
    for (String folder : List.of(location, location + "/" + REJECTED)) {
      for (String name : STORE.isFolder(folder) ? STORE.list(folder) : List.<String>of()) {
        Matcher parts = names.matcher(name);
        if (parts.matches()) {
          Path path = new Path(FlinkStore.path(folder), name);
          found.add(
              new Found(
                  path,
                  parts.group(1),
                  Long.parseLong(parts.group(2)),
                  Integer.parseInt(parts.group(3))));
        }
      }
    }
    return found;
  }
}
