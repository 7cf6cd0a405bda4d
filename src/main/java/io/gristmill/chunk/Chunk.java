package io.gristmill.chunk;

/** A chunk over the tokens from {@code first} to {@code last}, both included, counted from 0. */
public record Chunk(int first, int last, String type) {}
