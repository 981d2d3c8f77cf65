// Owns the socket's file and the thread that accepts connections. Protocol.java has the same name
// for the file.
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "control/control.h"
#include "descriptor.h"

#define BACKLOG 16

// Cleaners of /tmp remove old files, and a dormant agent has no other way in.
#define FILE_CHECK_MILLIS 5000

// After a failure such as a full table of descriptors, the connection is still waiting.
#define ACCEPT_RETRY_MICROS 200000

// Guards everything below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static Descriptor listener = {.number = -1};
static uintptr_t generation;  // Counts the sockets, each of which has its own thread.
static ino_t file_inode;
static pid_t owner_pid;
static sigset_t java_thread_mask;

static bool file_is_ours(void) {
  struct stat file;
  return listener.number >= 0 && lstat(address.sun_path, &file) == 0 && file.st_ino == file_inode;
}

// A forked child runs this too, and must leave the file alone.
static void remove_file(void) {
  if (getpid() != owner_pid) return;
  pthread_mutex_lock(&lock);
  if (file_is_ours()) unlink(address.sun_path);
  owner_pid = 0;
  pthread_mutex_unlock(&lock);
}

// The file's mode says the same, but a mode can be changed. Root could use ptrace anyway.
static bool peer_is_trusted(int connection) {
  struct ucred peer;
  socklen_t length = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
         (peer.uid == geteuid() || peer.uid == 0);
}

static int replace_listener(void);

// Restores a file that has gone, or a socket that the application has closed. Returns false once
// another socket has taken this one's place. The socket's number is -1 while it cannot be restored.
static bool stays_current(uintptr_t own_generation, int *socket) {
  pthread_mutex_lock(&lock);
  struct stat file;
  if (own_generation == generation && owner_pid != 0 &&
      (lstat(address.sun_path, &file) != 0 || descriptor_number(listener) < 0)) {
    replace_listener();
  }
  bool current = own_generation == generation;
  *socket = descriptor_number(listener);
  pthread_mutex_unlock(&lock);
  return current;
}

static void *accept_connections(void *argument) {
  pthread_setname_np(pthread_self(), "borescope door");
  struct pollfd waiting = {.events = POLLIN};
  // The check comes between poll and accept, since the number may have changed hands in the wait.
  for (bool ready = false; stays_current((uintptr_t)argument, &waiting.fd);) {
    if (ready) {
      int connection = accept4(waiting.fd, NULL, NULL, SOCK_CLOEXEC);
      if (connection < 0) {
        usleep(ACCEPT_RETRY_MICROS);
      } else if (peer_is_trusted(connection)) {
        control_serve(connection, &java_thread_mask);
      } else {
        close(connection);
      }
    }
    ready = !ready && poll(&waiting, 1, FILE_CHECK_MILLIS) > 0;
  }
  return NULL;
}

// The new thread inherits a full mask, and so takes no signal that was meant for the application.
static int start_accepting(uintptr_t own_generation) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, accept_connections, (void *)own_generation);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error == 0) pthread_detach(thread);
  return error;
}

// The thread of the socket before ends at its next check.
static int replace_listener(void) {
  int fresh = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fresh < 0) return errno;
  // A killed JVM with the same pid leaves its file behind.
  unlink(address.sun_path);
  struct stat file;
  // Linux gives the file the socket's mode, so there is no moment at which others may connect.
  bool bound = fchmod(fresh, 0600) == 0 &&
               bind(fresh, (const struct sockaddr *)&address, sizeof address) == 0 &&
               listen(fresh, BACKLOG) == 0 && lstat(address.sun_path, &file) == 0;
  int error = bound ? start_accepting(generation + 1) : errno;
  if (error != 0) {
    // A file that is there is taken to be served, and would never be restored or removed.
    if (bound) unlink(address.sun_path);
    close(fresh);
    return error;
  }
  descriptor_close(listener);
  listener = descriptor_keep(fresh);
  generation++;
  file_inode = file.st_ino;
  return 0;
}

int control_listen(void) {
  pthread_mutex_lock(&lock);
  if (address.sun_path[0] == '\0') {
    owner_pid = getpid();
    pthread_sigmask(SIG_BLOCK, NULL, &java_thread_mask);
    // Containers that share a /tmp often share a pid too.
    struct stat pid_namespace = {0};
    stat("/proc/self/ns/pid", &pid_namespace);
    snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.borescope_pid%d_%llu", owner_pid,
             (unsigned long long)pid_namespace.st_ino);
    atexit(remove_file);
  }
  int error = file_is_ours() && descriptor_number(listener) >= 0 ? 0 : replace_listener();
  pthread_mutex_unlock(&lock);
  return error;
}
