#include "hprof/load.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "census/census.h"

#define LOADED_TWICE 9

bool hprof_is_selected(void) {
  Dl_info self;
  return dladdr(hprof_is_selected, &self) && strcmp(basename(self.dli_fname), "libhprof.so") == 0;
}

// Returns the first letter of the option's last value, or zero if it is not given.
static char value_of(const char *options, const char *key_and_equals) {
  char letter = 0;
  for (const char *at = options; (at = strstr(at, key_and_equals)) != NULL; at++) {
    if (at == options || at[-1] == ',') letter = at[strlen(key_and_equals)];
  }
  return letter;
}

// HprofOptions parses properly, but only once the JVM runs, which is too late to prepare it.
static bool counts_every_object(const char *options) {
  bool names_other = value_of(options, "cpu=") || value_of(options, "monitor=") == 'y';
  return (value_of(options, "heap=") || !names_other) && value_of(options, "sampled=") != 'y';
}

char *hprof_load(JavaVM *vm, const char *options) {
  static bool loaded;
  if (loaded) {
    fputs(
        "HPROF ERROR: Cannot load this JVM TI agent twice, remove one of the hprof options.\n"
        "HPROF TERMINATED PROCESS\n",
        stderr);
    _exit(LOADED_TWICE);
  }
  loaded = true;
  const char *extra = getenv("_JAVA_HPROF_OPTIONS");
  if (extra == NULL) extra = "";
  bool needs_comma = *extra != '\0' && *options != '\0' && options[strlen(options) - 1] != ',';
  char *all;
  if (asprintf(&all, "%s%s%s", options, needs_comma ? "," : "", extra) < 0) return NULL;
  if (counts_every_object(all)) census_prepare(vm);
  return all;
}
