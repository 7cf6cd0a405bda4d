package io.gristmill.format.arrow;

/**
 * One column of a batch.
 *
 * @param list whether a row holds a list of such values rather than one
 */
public record ArrowField(String name, ArrowType type, boolean list) {

  public String typeName() {
    return list ? "list<" + type + ">" : type.toString();
  }
}
