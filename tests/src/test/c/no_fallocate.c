// Preloaded, it makes every file system one that cannot reserve room, as musl shows such a one.
#include <errno.h>

int fallocate(void) {
  errno = EOPNOTSUPP;
  return -1;
}

int posix_fallocate(void) {
  return EOPNOTSUPP;
}
