// The library names no C library and no symbol version, so that one file loads on glibc 2.17 and
// later and on musl. These are the functions that it uses and that some of those do not export.
// The headers that declare them are left out, since they may rename or define them.
#include <linux/fcntl.h>
#include <sys/syscall.h>

long syscall(long number, ...);
long strtol(const char *text, char **end, int base);
int __cxa_atexit(void (*function)(void), void *argument, void *library);

// On 64-bit Linux, the kernel's struct stat is the C library's.
int stat(const char *path, void *status) {
  return syscall(SYS_newfstatat, AT_FDCWD, path, status, 0);
}

int lstat(const char *path, void *status) {
  return syscall(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int fstat(int descriptor, void *status) {
  return syscall(SYS_fstat, descriptor, status);
}

// The library is never unloaded, so it need not say which it is.
int atexit(void (*function)(void)) {
  return __cxa_atexit(function, 0, 0);
}

// What the headers of glibc 2.38 and later make of strtol.
long __isoc23_strtol(const char *text, char **end, int base) {
  return strtol(text, end, base);
}
