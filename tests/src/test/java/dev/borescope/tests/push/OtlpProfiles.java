package dev.borescope.tests.push;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.Function;
import io.opentelemetry.proto.profiles.v1development.KeyValueAndUnit;
import io.opentelemetry.proto.profiles.v1development.Link;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.Mapping;
import io.opentelemetry.proto.profiles.v1development.Profile;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.ResourceProfiles;
import io.opentelemetry.proto.profiles.v1development.Sample;
import io.opentelemetry.proto.profiles.v1development.Stack;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A request as OpenTelemetry's generated classes read it. Reading checks the rules of its schema.
 */
final class OtlpProfiles {
  /** Each resource's attributes. */
  final List<Map<String, String>> resources = new ArrayList<>();

  /** Values by {@code type/unit leaf:line<...<root:line {attributes} trace/span}. */
  final Map<String, Long> samples = new TreeMap<>();

  final List<Profile> profiles = new ArrayList<>();

  private final ProfilesDictionary tables;

  OtlpProfiles(InputStream in) throws IOException {
    ExportProfilesServiceRequest request = ExportProfilesServiceRequest.parseFrom(in);
    assertAllKnown(request);
    tables = request.getDictionary();
    assertTable(tables.getStringTableList(), "");
    assertTable(tables.getMappingTableList(), Mapping.getDefaultInstance());
    assertTable(tables.getLocationTableList(), Location.getDefaultInstance());
    assertTable(tables.getFunctionTableList(), Function.getDefaultInstance());
    assertTable(tables.getAttributeTableList(), KeyValueAndUnit.getDefaultInstance());
    assertTable(tables.getStackTableList(), Stack.getDefaultInstance());
    assertTable(
        tables.getLinkTableList(),
        Link.newBuilder()
            .setTraceId(ByteString.copyFrom(new byte[16]))
            .setSpanId(ByteString.copyFrom(new byte[8]))
            .build());
    for (ResourceProfiles resource : request.getResourceProfilesList()) {
      resources.add(
          resource.getResource().getAttributesList().stream()
              .collect(Collectors.toMap(it -> it.getKey(), it -> textOf(it.getValue()))));
      resource.getScopeProfilesList().forEach(scope -> scope.getProfilesList().forEach(this::add));
    }
  }

  private void add(Profile profile) {
    profiles.add(profile);
    String type =
        tables.getStringTable(profile.getSampleType().getTypeStrindex())
            + "/"
            + tables.getStringTable(profile.getSampleType().getUnitStrindex());
    for (Sample sample : profile.getSamplesList()) {
      assertThat(sample.getValuesCount()).isOne();
      String stack =
          tables.getStackTable(sample.getStackIndex()).getLocationIndicesList().stream()
              .map(this::frame)
              .collect(Collectors.joining("<"));
      Link link = tables.getLinkTable(sample.getLinkIndex());
      String span =
          sample.getLinkIndex() == 0
              ? ""
              : " " + hex(link.getTraceId()) + "/" + hex(link.getSpanId());
      samples.merge(
          type + " " + stack + " " + attributes(sample.getAttributeIndicesList()) + span,
          sample.getValues(0),
          Long::sum);
    }
  }

  private String frame(int index) {
    Location location = tables.getLocationTable(index);
    Mapping mapping = tables.getMappingTable(location.getMappingIndex());
    Function function = tables.getFunctionTable(location.getLines(0).getFunctionIndex());
    return tables.getStringTable(function.getNameStrindex())
        + ":"
        + (location.getMappingIndex() == 0
            ? location.getLines(0).getLine()
            : tables.getStringTable(mapping.getFilenameStrindex()));
  }

  /** It fails on a key that stands twice. */
  private Map<String, String> attributes(List<Integer> indexes) {
    return new TreeMap<>(
        indexes.stream()
            .map(tables::getAttributeTable)
            .collect(
                Collectors.toMap(
                    it -> tables.getStringTable(it.getKeyStrindex()),
                    it -> textOf(it.getValue()))));
  }

  private static String textOf(AnyValue value) {
    return value.hasIntValue() ? "#" + value.getIntValue() : value.getStringValue();
  }

  private static String hex(ByteString bytes) {
    return HexFormat.of().formatHex(bytes.toByteArray());
  }

  private static void assertTable(List<?> table, Object zero) {
    assertThat(table.get(0)).isEqualTo(zero);
    assertThat(Set.copyOf(table)).hasSameSizeAs(table);
  }

  private static void assertAllKnown(Object value) {
    if (value instanceof Message message) {
      assertThat(message.getUnknownFields().asMap()).isEmpty();
      message.getAllFields().values().forEach(OtlpProfiles::assertAllKnown);
    } else if (value instanceof List<?> list) {
      list.forEach(OtlpProfiles::assertAllKnown);
    }
  }
}
