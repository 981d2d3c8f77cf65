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

#define BACKLOG 16

// Cleaners of /tmp remove old files, and a dormant agent has no other way in.
#define FILE_CHECK_MILLIS 5000

// After a failure such as a full table of descriptors, the connection is still waiting.
#define ACCEPT_RETRY_MICROS 200000

// Guards everything below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int listener = -1;
static ino_t file_inode;
static pid_t owner_pid;
static sigset_t java_thread_mask;

static bool file_is_ours(void) {
  struct stat file;
  return listener >= 0 && lstat(address.sun_path, &file) == 0 && file.st_ino == file_inode;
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

// Restores a file that has gone. Returns false once another socket has taken this one's place.
static bool stays_current(int socket) {
  pthread_mutex_lock(&lock);
  struct stat file;
  if (socket == listener && owner_pid != 0 && lstat(address.sun_path, &file) != 0) {
    replace_listener();
  }
  bool current = socket == listener;
  pthread_mutex_unlock(&lock);
  return current;
}

static void *accept_connections(void *argument) {
  struct pollfd waiting = {.fd = (intptr_t)argument, .events = POLLIN};
  pthread_setname_np(pthread_self(), "borescope door");
  while (stays_current(waiting.fd)) {
    if (poll(&waiting, 1, FILE_CHECK_MILLIS) <= 0) continue;
    // The application has closed our descriptor, whose number may soon be one of its own.
    if (waiting.revents & POLLNVAL) return NULL;
    int connection = accept4(waiting.fd, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0) {
      usleep(ACCEPT_RETRY_MICROS);
    } else if (peer_is_trusted(connection)) {
      control_serve(connection, &java_thread_mask);
    } else {
      close(connection);
    }
  }
  close(waiting.fd);
  return NULL;
}

// The new thread inherits a full mask, and so takes no signal that was meant for the application.
static int start_accepting(int socket) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, accept_connections, (void *)(intptr_t)socket);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error == 0) pthread_detach(thread);
  return error;
}

// The thread of the socket before notices at its next check, and closes it.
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
  int error = bound ? start_accepting(fresh) : errno;
  if (error != 0) {
    close(fresh);
    return error;
  }
  listener = fresh;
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
  int error = file_is_ours() ? 0 : replace_listener();
  pthread_mutex_unlock(&lock);
  return error;
}
