#include "safe_copy.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

bool copy_safely(void *to, uintptr_t from, ssize_t length) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    // This needs no descriptor, but a sandbox may forbid it.
    struct iovec local = {to, length}, remote = {(void *)from, length};
    return syscall(SYS_process_vm_readv, getpid(), &local, 1L, &remote, 1L, 0L) == length;
  }
  bool copied =
      write(ends[1], (void *)from, length) == length && read(ends[0], to, length) == length;
  close(ends[0]);
  close(ends[1]);
  return copied;
}
