// The class KernelSockets documents the native.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "natives.h"

static jlong millis_since_data(STATIC_NATIVE, jint descriptor) {
  struct tcp_info info = {0};
  socklen_t length = sizeof info;
  return getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &length) == 0
             ? info.tcpi_last_data_recv
             : 0;
}

static const JNINativeMethod socket_methods[] = {
    {"millisSinceData", "(I)J", millis_since_data},
};
BIND_NATIVES("dev/borescope/internal/agent/requests/tracking/KernelSockets", socket_methods);
