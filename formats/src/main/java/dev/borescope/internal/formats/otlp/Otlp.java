package dev.borescope.internal.formats.otlp;

/** The field numbers of OpenTelemetry's profiles, as of opentelemetry-proto 1.10 and 1.11. */
final class Otlp {
  // ProfilesData, which is also an ExportProfilesServiceRequest
  static final int RESOURCE_PROFILES = 1;
  static final int DICTIONARY = 2;

  // ResourceProfiles, ScopeProfiles, and what they begin with
  static final int RESOURCE = 1;
  static final int SCOPE_PROFILES = 2;
  static final int RESOURCE_ATTRIBUTE = 1;
  static final int SCOPE = 1;
  static final int PROFILE = 2;
  static final int SCOPE_NAME = 1;

  // Profile
  static final int SAMPLE_TYPE = 1;
  static final int SAMPLE = 2;
  static final int TIME = 3;
  static final int DURATION = 4;
  static final int PERIOD_TYPE = 5;
  static final int PERIOD = 6;
  static final int PROFILE_ATTRIBUTES = 11;

  // ValueType
  static final int TYPE = 1;
  static final int UNIT = 2;

  // Sample
  static final int SAMPLE_STACK = 1;
  static final int SAMPLE_ATTRIBUTES = 2;
  static final int SAMPLE_LINK = 3;
  static final int SAMPLE_VALUES = 4;

  // ProfilesDictionary
  static final int MAPPINGS = 1;
  static final int LOCATIONS = 2;
  static final int FUNCTIONS = 3;
  static final int LINKS = 4;
  static final int STRINGS = 5;
  static final int ATTRIBUTES = 6;
  static final int STACKS = 7;

  // Its entries
  static final int MAPPING_FILE = 4;
  static final int MAPPING_ATTRIBUTES = 5;
  static final int LOCATION_MAPPING = 1;
  static final int LOCATION_LINE = 3;
  static final int LOCATION_ATTRIBUTES = 4;
  static final int LINE_FUNCTION = 1;
  static final int LINE_NUMBER = 2;
  static final int FUNCTION_NAME = 1;
  static final int FUNCTION_SYSTEM_NAME = 2;
  static final int FUNCTION_FILE = 3;
  static final int LINK_TRACE = 1;
  static final int LINK_SPAN = 2;
  static final int STACK_LOCATIONS = 1;

  // KeyValue and KeyValueAndUnit
  static final int KEY = 1;
  static final int VALUE = 2;
  static final int VALUE_UNIT = 3;

  // AnyValue and ArrayValue
  static final int TEXT = 1;
  static final int NUMBER = 3;
  static final int ARRAY = 5;
  static final int ELEMENT = 1;

  private Otlp() {}
}
