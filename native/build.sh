#!/bin/sh
# Builds target/libborescope.so from the C sources and the compiled classes of the agent's modules,
# with those of ASM, which Maven unpacks into target/libraries.
# Usage: build.sh JDK_HOME [CC_FLAG...]
set -eu
cd "$(dirname "$0")"
jdk=$1
shift
mkdir -p target

# One EmbeddedClass of classes.c for each class file, then an empty one.
{
  echo '.section .data.rel.ro,"aw"; .balign 8; .globl embedded_classes; .hidden embedded_classes'
  echo 'embedded_classes:'
  for classes in ../boot/target/classes ../jvmti/target/classes ../recording/target/classes \
    ../formats/target/classes ../agent/target/classes target/libraries; do
    mkdir -p "$classes"
    find "$classes" -name '*.class' | LC_ALL=C sort | while read -r file; do
      name=${file#"$classes"/}
      echo '.quad 1f, 2f, 3f - 2f; .pushsection .rodata'
      echo "1: .asciz \"${name%.class}\"; 2: .incbin \"$file\"; 3: .popsection"
    done
  done
  echo '.quad 0, 0, 0'
  echo '.section .note.GNU-stack,"",%progbits'
} >target/classes.s

# A folder under cpu/ holds what is particular to one CPU; "other" serves the rest.
cpu=src/main/c/cpu/$(uname -m)
[ -d "$cpu" ] || cpu=src/main/c/cpu/other
sources=$(find src/main/c -name '*.c' \( ! -path '*/cpu/*' -o -path "$cpu/*" \) | LC_ALL=C sort)

# "-z now" keeps the dynamic linker out of signal handlers. "-z nodelete" keeps their code mapped.
# shellcheck disable=SC2086 # The sources are a list of names without spaces.
"${CC:-cc}" -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra "$@" -fPIC -shared -fvisibility=hidden \
  -fno-omit-frame-pointer -Isrc/main/c -isystem "$jdk/include" -isystem "$jdk/include/linux" \
  -Wl,-z,now -Wl,-z,nodelete -Wl,-z,defs -o target/libborescope.so.new \
  $sources target/classes.s -ldl -lrt -lpthread

# A running JVM may have the old file mapped, so it is replaced and never rewritten.
mv -f target/libborescope.so.new target/libborescope.so
