package dev.borescope.jvmti;

/** A field, including those that reflection hides. */
public interface JvmField extends JvmMember {}
