package dev.borescope.internal.report.heap;

/** The result of a command that writes a page. */
public record Written(String output, long bytes) {}
