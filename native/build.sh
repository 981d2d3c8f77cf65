#!/bin/sh
# Builds target/libborescope.so from the C sources and the compiled classes of the agent's modules,
# with those of ASM, which Maven unpacks into target/libraries.
# With BARE it has no classes and no symbols, for the JVMTI API's jar, which is built before those.
# Usage: [CC=COMPILER] [LIBRARY=FILE] [BARE=1] build.sh JDK_HOME [CC_FLAG...]
set -eu
cd "$(dirname "$0")"
jdk=$1
shift
mkdir -p target

# One EmbeddedClass of classes.c for each class file, then an empty one.
{
  echo '.section .data.rel.ro,"aw"; .balign 8; .globl embedded_classes; .hidden embedded_classes'
  echo 'embedded_classes:'
  for classes in ../boot/target/classes ../jvmti/target/classes ../model/target/classes \
    ../options/target/classes ../recording/target/classes ../codecs/target/classes \
    ../agent/target/classes target/libraries; do
    [ -z "${BARE:-}" ] || break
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
cc=${CC:-cc}
machine=$("$cc" -dumpmachine)
cpu=src/main/c/cpu/${machine%%-*}
[ -d "$cpu" ] || cpu=src/main/c/cpu/other
sources=$(find src/main/c -name '*.c' \( ! -path '*/cpu/*' -o -path "$cpu/*" \) | LC_ALL=C sort)
library=${LIBRARY:-target/libborescope.so}
mkdir -p "$(dirname "$library")"

# Both libraries are linked from one object, which is named after all that goes into it.
sum=$({ echo "$cc $jdk $*" && find build.sh src/main/c -type f | LC_ALL=C sort | xargs cksum; } | cksum)
code=target/code-${sum% *}.o
if [ ! -f "$code" ]; then
  rm -f target/code-*.o
  # Fortified calls exist only in glibc.
  # shellcheck disable=SC2086 # The sources are a list of names without spaces.
  "$cc" -std=gnu11 -D_GNU_SOURCE -U_FORTIFY_SOURCE -O2 -g -Wall -Wextra "$@" -fPIC \
    -fvisibility=hidden -fno-omit-frame-pointer -Isrc/main/c -isystem "$jdk/include" \
    -isystem "$jdk/include/linux" -r -nostdlib -o "$code.new" $sources
  mv "$code.new" "$code"
fi
"$cc" -r -nostdlib -o "$library.o" "$code" target/classes.s

# The first link only proves that every symbol exists. The second leaves them to whichever C library
# the JVM has loaded; see libc_gaps.c.
# "-z now" keeps the dynamic linker out of signal handlers. "-z nodelete" keeps their code mapped.
"$cc" "$@" -shared -Wl,-z,defs -o "$library.new" "$library.o" -ldl -lrt -lpthread
"$cc" -shared -nodefaultlibs -Wl,-z,now -Wl,-z,nodelete ${BARE:+-s} -o "$library.new" \
  "$library.o" -lgcc
rm "$library.o"

# A running JVM may have the old file mapped, so it is replaced and never rewritten.
mv -f "$library.new" "$library"
