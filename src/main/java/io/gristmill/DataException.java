package io.gristmill;

/** Bad data or a failed job. The message says where and what to do; a command exits with 1. */
public class DataException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DataException(String message) {
    super(message);
  }

  public DataException(String message, Throwable cause) {
    super(message, cause);
  }
}
