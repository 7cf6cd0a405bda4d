package io.gristmill.binning;

/** Which columns of a Dataset make one group, in their order there, and how it is stored. */
public record GroupLayout(int[] columns, Storage storage) {}
