package dev.loam.expressions.yaml;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes values as YAML that {@link YamlReader} reads back the same. */
public final class Yaml {
  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setSchema(new BothVersions())
          .setDefaultFlowStyle(FlowStyle.BLOCK)
          .setSplitLines(false)
          .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
          .build();

  /**
   * Quotes each string that YAML 1.2 would read as something else, or YAML 1.1, as Kubernetes has
   * it.
   */
  private static final class BothVersions extends CoreSchema {
    private static final Pattern RETYPED =
        Pattern.compile(
            String.join(
                "|",
                "(?i:y|n|yes|no|on|off|true|false|null)|=|<<",
                "[-+]?0[bBoOxX][\\p{XDigit}_]+",
                "[-+]?(\\d[\\d_]*+(:[0-5]?\\d)*+(\\.[\\d_]*+)?|\\.[\\d_]++)([eE][-+]?\\d+)?",
                "\\d{4}-\\d\\d?-\\d\\d?([Tt \\t]+\\d\\d?:\\d\\d?:\\d.*)?"));

    @Override
    public ScalarResolver getScalarResolver() {
      ScalarResolver core = super.getScalarResolver();
      return (text, isPlain) -> {
        Tag tag = core.resolve(text, isPlain);
        return isPlain && tag.equals(Tag.STR) && RETYPED.matcher(text).matches() ? Tag.BINARY : tag;
      };
    }
  }

  private Yaml() {}

  /** Returns the text of a value that is wholly known. */
  public static String print(Value value) {
    return new Dump(SETTINGS).dumpToString(plain(value));
  }

  private static @Nullable Object plain(Value value) {
    if (value.hasEntries()) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      value.entries().forEach((key, entry) -> entries.put(key, plain(entry)));
      return entries;
    }
    if (value.hasElements()) {
      List<@Nullable Object> elements = new ArrayList<>();
      value.elements().forEach(element -> elements.add(plain(element)));
      return elements;
    }
    return value.isPresent()
            && value.kind() == Type.Kind.NUMBER
            && value.asNumber().stripTrailingZeros().scale() <= 0
        ? value.asNumber().toBigInteger()
        : value.toJava();
  }
}
