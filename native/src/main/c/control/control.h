// The socket on which the borescope command reaches a running JVM. Until a command connects it
// costs one sleeping native thread: no Java class is loaded and no JVMTI environment exists.
#pragma once

#include <jni.h>
#include <signal.h>
#include <stdbool.h>

// Makes sure that the socket exists and is served. Returns 0, or a value of errno.
int control_listen(void);

// Hands an accepted socket to Java, on a new thread with this signal mask, and then closes it.
void control_serve(int socket, const sigset_t *mask);

// Returns what a command of jcmd prints, or NULL if this JVM cannot run it.
jstring control_diagnose(JNIEnv *jni, const char *command);

// As control_listen, but a failure is a line on standard error.
void control_listen_or_explain(void);

bool control_wants_dormant(const char *options);

// Sets a dormant agent up while the JVM loads its agents, once agent_vm is set.
void control_load_dormant(void);
