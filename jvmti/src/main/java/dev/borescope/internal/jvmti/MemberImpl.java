package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.JvmMember;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What methods and fields share. The reference to the class is what keeps the id valid. */
abstract class MemberImpl implements JvmMember {
  final Environment environment;
  final Class<?> holder;
  final long id;
  private final String name;
  private final String descriptor;
  private final @Nullable String genericSignature;

  MemberImpl(Environment environment, Class<?> holder, long id, Object[] names) {
    this.environment = environment;
    this.holder = holder;
    this.id = id;
    name = (String) names[0];
    descriptor = (String) names[1];
    genericSignature = (String) names[2];
  }

  @Override
  public final Class<?> declaringClass() {
    return holder;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String descriptor() {
    return descriptor;
  }

  @Override
  public final Optional<String> genericSignature() {
    return Optional.ofNullable(genericSignature);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof MemberImpl member && id == member.id && holder == member.holder;
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(id) ^ holder.hashCode();
  }

  /** Refuses an implementation of the user's own, whose id could be anything. */
  static <T extends MemberImpl> T own(Class<T> type, JvmMember member) {
    if (!type.isInstance(requireNonNull(member))) {
      throw new IllegalArgumentException("this member did not come from the API: " + member);
    }
    return type.cast(member);
  }
}
