#include "jvmti/load.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jvmti/bridge.h"

// The launcher's manifest reader, which -javaagent also uses.
typedef int ManifestIterate(const char *jar, void (*each)(const char *, const char *, void *),
                            void *data);

// HotSpot grants these later only if some environment has held them at load. Giving one back at
// once leaves it free for whichever environment asks.
static void reserve_capability(jvmtiEnv *jvmti, const char *name) {
  if (strncasecmp(name, "can_", 4) == 0) name += 4;
  jvmtiCapabilities wanted = {0};
  bool all = strcasecmp(name, "all") == 0;
#define AT_LOAD(capability) wanted.can_##capability = all || strcasecmp(name, #capability) == 0
  AT_LOAD(access_local_variables);
  AT_LOAD(force_early_return);
  AT_LOAD(generate_breakpoint_events);
  AT_LOAD(generate_early_class_hook_events);
  AT_LOAD(generate_early_vmstart);
  AT_LOAD(generate_exception_events);
  AT_LOAD(generate_field_access_events);
  AT_LOAD(generate_field_modification_events);
  AT_LOAD(generate_frame_pop_events);
  AT_LOAD(generate_method_entry_events);
  AT_LOAD(generate_method_exit_events);
  AT_LOAD(generate_single_step_events);
  AT_LOAD(get_current_contended_monitor);
  AT_LOAD(get_owned_monitor_info);
  AT_LOAD(get_owned_monitor_stack_depth_info);
  AT_LOAD(get_source_debug_extension);
  AT_LOAD(maintain_original_method_order);
  AT_LOAD(pop_frame);
  // For interpreter_mode.c. Beside any of these it costs nothing.
  wanted.can_generate_method_entry_events |=
      wanted.can_generate_method_exit_events | wanted.can_generate_single_step_events |
      wanted.can_generate_field_access_events | wanted.can_generate_field_modification_events;
  if ((*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE) {
    (*jvmti)->RelinquishCapabilities(jvmti, &wanted);
  }
}

static void set_property(jvmtiEnv *jvmti, char *assignment) {
  char *equals = strchr(assignment, '=');
  if (equals == NULL) return;
  *equals = '\0';
  (*jvmti)->SetSystemProperty(jvmti, assignment, equals + 1);
}

static void on_attribute(const char *name, const char *value, void *jvmti) {
  bool capabilities = strcasecmp(name, "Borescope-Capabilities") == 0;
  if (!capabilities && strcasecmp(name, "Borescope-Properties") != 0) return;
  SCOPED char *list = strdup(value);
  for (char *rest = list, *item; (item = strsep(&rest, capabilities ? ", \t" : " \t"));) {
    if (capabilities) {
      reserve_capability(jvmti, item);
    } else {
      set_property(jvmti, item);
    }
  }
}

bool load_only_capabilities(JavaVM *vm, const char *options) {
  const char *key = "capabilities=";
  jvmtiEnv *jvmti;
  if (options == NULL || strncasecmp(options, key, strlen(key)) != 0) return false;
  if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK) {
    on_attribute("Borescope-Capabilities", options + strlen(key), jvmti);
  }
  return true;
}

static void read_manifest(jvmtiEnv *jvmti, const char *jar) {
  char *home, library[PATH_MAX];
  if ((*jvmti)->GetSystemProperty(jvmti, "java.home", &home) != JVMTI_ERROR_NONE) return;
  snprintf(library, sizeof library, "%s/lib/libjli.so", home);
  release(jvmti, home);
  void *launcher = dlopen(library, RTLD_LAZY);
  ManifestIterate *iterate = launcher == NULL ? NULL : dlsym(launcher, "JLI_ManifestIterate");
  if (iterate != NULL) iterate(jar, on_attribute, jvmti);
}

// Copies one option, resolving escapes as AgentArguments does, and returns where the next begins.
static const char *next_option(const char *at, char *option, size_t size) {
  size_t length = 0;
  for (; *at != '\0' && *at != ','; at++) {
    if (at[0] == '%' && (at[1] == '%' || at[1] == ',')) {
      at++;
    } else if (at[0] == '%' && at[1] == 'p' && length + 16 < size) {
      length += sprintf(option + length, "%d", getpid());
      at++;
      continue;
    }
    if (length + 1 < size) option[length++] = *at;
  }
  option[length] = '\0';
  return *at == ',' ? at + 1 : at;
}

bool load_has_option(const char *options, const char *wanted) {
  while (*options != '\0') {
    char option[PATH_MAX + 64];
    options = next_option(options, option, sizeof option);
    char *end = option;
    for (const char *at = option; *at != '\0'; at++) {
      if (*at != ' ' && *at != '\t') *end++ = *at;
    }
    *end = '\0';
    if (strcasecmp(option, wanted) == 0) return true;
  }
  return false;
}

void load_prepare_agents(jvmtiEnv *jvmti, const char *options) {
  while (*options != '\0') {
    char option[PATH_MAX + 64];
    options = next_option(options, option, sizeof option);
    char *name = option + strspn(option, " \t");
    if (strncasecmp(name, "agent", 5) != 0) continue;
    char *equals = name + 5 + strspn(name + 5, " \t");
    if (*equals != '=') continue;
    char *end = strstr(equals, ".jar=");
    if (end != NULL) end[4] = '\0';
    read_manifest(jvmti, equals + 1);
  }
}
