package io.gristmill;

/** Keeps users' text short enough for a message. */
public final class Excerpt {
  private Excerpt() {}

  /** The text, or its first characters and three dots. */
  public static String of(String text, int most) {
    return text.length() > most ? text.substring(0, most) + "..." : text;
  }
}
