package dev.borescope.internal.report.heap;

/** The result of a command that writes a file. */
public record Written(String output, long bytes) {}
