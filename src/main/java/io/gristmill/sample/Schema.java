package io.gristmill.sample;

import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;

/** The fields of a sample, in column order. */
public record Schema(List<Field> fields) implements Serializable {

  public Schema {
    fields = List.copyOf(fields);
  }

  /** The column of the first field with this role, or -1. */
  public int indexOf(Role role) {
    return find(field -> field.role() == role);
  }

  /** The column of the field with this output name, or -1. */
  public int indexOf(String name) {
    return find(field -> field.name().equals(name));
  }

  private int find(Predicate<Field> wanted) {
    for (int column = 0; column < fields.size(); column++) {
      if (wanted.test(fields.get(column))) {
        return column;
      }
    }
    return -1;
  }
}
