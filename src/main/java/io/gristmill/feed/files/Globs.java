package io.gristmill.feed.files;

import io.gristmill.SettingsException;
import io.gristmill.store.Store;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Finds the files that a path, a folder or a glob stands for. Like other tools of the trade, it
 * passes over names that start with a dot or an underscore, unless they are spelled out.
 */
final class Globs {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final Store store;
  private final SortedSet<String> found = new TreeSet<>();

  private Globs(Store store) {
    this.store = store;
  }

  /** At least one file, in the order of their names. */
  static List<Store.Entry> expand(Store store, String pattern) throws IOException {
    Globs globs = new Globs(store);
    try {
      globs.find(pattern);
    } catch (PatternSyntaxException e) {
      throw new SettingsException(
          "input.files: " + pattern + " is not a glob: " + e.getDescription(), e);
    }
    List<Store.Entry> files = new ArrayList<>();
    for (String location : globs.found) {
      try {
        files.add(store.describe(location));
      } catch (NoSuchFileException e) {
        throw new SettingsException(
            "input.files: " + location + " does not exist; check the path", e);
      }
    }
    if (files.isEmpty()) {
      throw new SettingsException("input.files: no file matches " + pattern + "; check the path");
    }
    return files;
  }

  private void find(String pattern) throws IOException {
    Matcher wildcard = WILDCARD.matcher(pattern);
    if (wildcard.find()) {
      int rest = pattern.lastIndexOf('/', wildcard.start()) + 1;
      descend(pattern.substring(0, rest), List.of(pattern.substring(rest).split("/+")));
    } else {
      take(pattern);
    }
  }

  /** Adds a file, or every file beneath a folder. */
  private void take(String location) throws IOException {
    if (store.isFolder(location)) {
      descend(location.endsWith("/") ? location : location + "/", List.of("*"));
    } else {
      found.add(location);
    }
  }

  /** Adds the files that these steps lead to from a folder, whose location ends in a slash. */
  private void descend(String folder, List<String> steps) throws IOException {
    if (!store.isFolder(folder)) {
      return;
    }
    boolean anyDepth = steps.get(0).equals("**");
    List<String> rest = steps.subList(1, steps.size());
    if (anyDepth && !rest.isEmpty()) {
      descend(folder, rest);
    }
    for (String name : matching(store.list(folder), steps.get(0))) {
      if (rest.isEmpty()) {
        take(folder + name);
      } else {
        descend(folder + name + "/", anyDepth ? steps : rest);
      }
    }
  }

  private static List<String> matching(List<String> names, String step) {
    if (names.contains(step)) {
      // Such as a folder that is really called "data [old]".
      return List.of(step);
    }
    PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + step);
    return names.stream()
        .filter(name -> !isHidden(name) || isHidden(step))
        .filter(name -> glob.matches(Path.of(name)))
        .toList();
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
