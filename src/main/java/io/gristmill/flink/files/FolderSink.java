package io.gristmill.flink.files;

import io.gristmill.SettingsException;
import io.gristmill.flink.Outgoing;
import io.gristmill.flink.Run;
import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.fs.RecoverableWriter;
import org.apache.flink.core.fs.RecoverableWriter.CommitRecoverable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Writes batches and rejects to a folder, exactly once. A file is a hidden draft until the
 * checkpoint that follows it completes, and never changes after that.
 *
 * <p>It takes the records that the Kafka sink takes. A batch is an Arrow stream, or a whole
 * LightGBM Dataset if it has the header {@link #PARAMETERS}.
 */
public final class FolderSink implements Sink<Outgoing>, SupportsCommitter<CommitRecoverable> {
  /** The most that a batch may have. A query group must fit in one. */
  public static final int BATCH_BYTES = 64 << 20;

  /** The header with a batch's epoch. */
  public static final String EPOCH = "epoch";

  /** The header with the parameters that LightGBM needs to load a Dataset. */
  public static final String PARAMETERS = "parameters";

  private static final long serialVersionUID = 1L;

  private final OutputFolder folder;
  private final String rejectedTopic;
  private final int shardBytes;

  private FolderSink(OutputFolder folder, String rejectedTopic, int shardBytes) {
    this.folder = folder;
    this.rejectedTopic = rejectedTopic;
    this.shardBytes = shardBytes;
  }

  /** Checks the folder, and ends the job in it. */
  public static void write(
      DataStream<Outgoing> records, String location, int shardBytes, String job, Run run)
      throws IOException {
    OutputFolder folder = new OutputFolder(location, job, run.number(), run.id());
    folder.create();
    if (folder.holdsOutput()) {
      run.refuseEarlierOutput(location);
    }
    records
        .sinkTo(new FolderSink(folder, run.rejects().topic(), shardBytes))
        .name("files")
        .uid("sink-files");
  }

  @Override
  public SinkWriter<Outgoing> createWriter(WriterInitContext context) throws IOException {
    int subtask = context.getTaskInfo().getIndexOfThisSubtask();
    int subtasks = context.getTaskInfo().getNumberOfParallelSubtasks();
    long restored = context.getRestoredCheckpointId().orElse(0);
    folder.deleteAbandoned(restored, writer -> writer % subtasks == subtask);
    return new FolderWriter(folder, rejectedTopic, shardBytes, subtask, restored);
  }

  @Override
  public Committer<CommitRecoverable> createCommitter(CommitterInitContext context)
      throws IOException {
    return new Publisher(folder.writer());
  }

  @Override
  public SimpleVersionedSerializer<CommitRecoverable> getCommittableSerializer() {
    try {
      return folder.writer().getCommitRecoverableSerializer();
    } catch (IOException e) {
      throw new SettingsException(
          "output.files: cannot use " + folder.location() + ": " + e.getMessage(), e);
    }
  }

  private record Publisher(RecoverableWriter files) implements Committer<CommitRecoverable> {
    @Override
    public void commit(Collection<CommitRequest<CommitRecoverable>> drafts) throws IOException {
      for (CommitRequest<CommitRecoverable> draft : drafts) {
        // A restart commits the last checkpoint's drafts again, which this call allows.
        files.recoverForCommit(draft.getCommittable()).commitAfterRecovery();
      }
    }

    @Override
    public void close() {}
  }
}
