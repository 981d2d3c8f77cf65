// The natives of the class Linux.
#include "linux.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "natives.h"

void throw_errno(JNIEnv *jni) {
  int error = errno;
  jclass exception = (*jni)->FindClass(jni, "java/io/IOException");
  // In the C locale, since a translation need not be the modified UTF-8 that JNI demands.
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (exception != NULL) (*jni)->ThrowNew(jni, exception, strerror_l(error, plain));
  freelocale(plain);
}

static jint pid(STATIC_NATIVE) {
  return getpid();
}

static jint tid(STATIC_NATIVE) {
  return syscall(SYS_gettid);
}

static jint list_threads(STATIC_NATIVE, jintArray tids) {
  DIR *tasks = opendir("/proc/self/task");
  if (tasks == NULL) {
    throw_errno(jni);
    return 0;
  }
  jsize capacity = (*jni)->GetArrayLength(jni, tids);
  jint count = 0;
  for (struct dirent *entry; (entry = readdir(tasks)) != NULL;) {
    jint id = atoi(entry->d_name);
    if (id > 0 && count++ < capacity) (*jni)->SetIntArrayRegion(jni, tids, count - 1, 1, &id);
  }
  closedir(tasks);
  return count;
}

static jlong thread_cpu_nanos(STATIC_NATIVE, jint id) {
  return clock_nanos(thread_cpu_clock(id));
}

static jlong process_cpu_nanos(STATIC_NATIVE) {
  return clock_nanos(CLOCK_PROCESS_CPUTIME_ID);
}

static jint create_file(STATIC_NATIVE, jbyteArray path_bytes) {
  char path[PATH_MAX] = {0};
  jsize length = (*jni)->GetArrayLength(jni, path_bytes);
  int descriptor = -1;
  errno = ENAMETOOLONG;
  if (length < PATH_MAX) {
    (*jni)->GetByteArrayRegion(jni, path_bytes, 0, length, (jbyte *)path);
    descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
  }
  if (descriptor < 0 && errno != EEXIST) throw_errno(jni);
  return descriptor;
}

static jlong file_size(STATIC_NATIVE, jint descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) == 0) return status.st_size;
  throw_errno(jni);
  return 0;
}

static jboolean has_name(STATIC_NATIVE, jint descriptor) {
  struct stat status;
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

static void append(STATIC_NATIVE, jint descriptor, jbyteArray array, jint offset, jint length) {
  // A copy, since a write can block for long and pinning the array would hold off the collector.
  jbyte *bytes = (*jni)->GetByteArrayElements(jni, array, NULL);
  if (bytes == NULL) return;
  for (jint done = 0; done < length;) {
    ssize_t written = write(descriptor, bytes + offset + done, length - done);
    if (written >= 0) {
      done += written;
    } else if (errno != EINTR) {
      throw_errno(jni);
      break;
    }
  }
  (*jni)->ReleaseByteArrayElements(jni, array, bytes, JNI_ABORT);
}

static void close_file(STATIC_NATIVE, jint descriptor) {
  close(descriptor);
}

static const JNINativeMethod linux_methods[] = {
    {"pid", "()I", pid},
    {"tid", "()I", tid},
    {"listThreads", "([I)I", list_threads},
    {"threadCpuNanos", "(I)J", thread_cpu_nanos},
    {"processCpuNanos", "()J", process_cpu_nanos},
    {"createFile", "([B)I", create_file},
    {"fileSize", "(I)J", file_size},
    {"hasName", "(I)Z", has_name},
    {"append", "(I[BII)V", append},
    {"close", "(I)V", close_file},
};
BIND_NATIVES("dev/borescope/internal/agent/os/Linux", linux_methods);
