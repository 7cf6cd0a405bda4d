package io.gristmill.format.dssm;

import io.gristmill.DataException;
import java.io.IOException;
import java.nio.file.Path;

/** A DSSM data set: row i of the queries matches row i of the documents. */
public record DssmPair(DssmFile query, DssmFile doc) {

  public DssmPair {
    if (query.rows() != doc.rows()) {
      throw new DataException(
          "%s has %d rows, but %s has %d; each query needs its document in the same row"
              .formatted(query.name(), query.rows(), doc.name(), doc.rows()));
    }
  }

  /** Opens both files as {@link DssmFile#open(Path)} does. */
  public static DssmPair open(Path query, Path doc) throws IOException {
    return new DssmPair(DssmFile.open(query), DssmFile.open(doc));
  }

  public long rows() {
    return query.rows();
  }

  /** One row of each file as it is stored, the query's first, for a {@code DssmRecordReader}. */
  public byte[] record(long row) {
    long queryBytes = query.rowBytes(row);
    long docBytes = doc.rowBytes(row);
    if (queryBytes + docBytes > Integer.MAX_VALUE / 2) {
      throw new DataException(
          query.name() + ": row " + row + " and its document have over 1 GiB; remove the pair");
    }
    byte[] record = new byte[(int) (queryBytes + docBytes)];
    query.copy(row, record, 0, (int) queryBytes);
    doc.copy(row, record, (int) queryBytes, (int) docBytes);
    return record;
  }
}
