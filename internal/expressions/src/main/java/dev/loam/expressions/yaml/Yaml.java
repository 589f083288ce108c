package dev.loam.expressions.yaml;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Writes values as YAML that {@link YamlReader} reads back the same. It drives the library's
 * emitter, since {@code Dump} would first copy each value twice, and take four times as long.
 */
public final class Yaml {
  private static final DumpSettings SETTINGS = DumpSettings.builder().setSplitLines(false).build();
  private static final ScalarResolver CORE = new CoreSchema().getScalarResolver();

  /** With no tag, the emitter takes an empty string for an empty document. */
  private static final Optional<String> UNWRITTEN_TAG = Optional.of(Tag.STR.getValue());

  /** What YAML 1.1, as Kubernetes has it, does not read as a string. */
  private static final Pattern RETYPED =
      Pattern.compile(
          String.join(
              "|",
              "(?i:y|n|yes|no|on|off|true|false|null)|=|<<",
              "[-+]?0[bBoOxX][\\p{XDigit}_]+",
              "[-+]?(\\d[\\d_]*+(:[0-5]?\\d)*+(\\.[\\d_]*+)?|\\.[\\d_]++)([eE][-+]?\\d+)?",
              "\\d{4}-\\d\\d?-\\d\\d?([Tt \\t]+\\d\\d?:\\d\\d?:\\d.*)?"));

  /**
   * Kubernetes refuses these, or reads them as line breaks, and the emitter may not escape them.
   */
  private static final char[] UNSAFE = {0x7f, 0x85, 0x2028, 0x2029, 0xfeff};

  private record Text(StringBuilder written) implements StreamDataWriter {
    @Override
    public void write(String text) {
      written.append(text);
    }

    @Override
    public void write(String text, int offset, int length) {
      written.append(text, offset, offset + length);
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final Emitter emitter = new Emitter(SETTINGS, new Text(text));
  private final ScalarStyle style;

  private Yaml(ScalarStyle style) {
    this.style = style;
  }

  /** Returns the text of a value that is wholly known. */
  public static String print(Value value) {
    return new Yaml(ScalarStyle.PLAIN).document(value, false);
  }

  /** Does the same for one of several documents, with quotes on each string of one line. */
  public static String printDocument(Value value) {
    return new Yaml(ScalarStyle.DOUBLE_QUOTED).document(value, true);
  }

  private String document(Value value, boolean hasMarker) {
    emitter.emit(new StreamStartEvent());
    emitter.emit(new DocumentStartEvent(hasMarker, Optional.empty(), Map.of()));
    write(value);
    emitter.emit(new DocumentEndEvent(false));
    emitter.emit(new StreamEndEvent());
    String document = text.toString();
    for (char unsafe : UNSAFE) {
      document =
          document.replace(String.valueOf(unsafe), "\\u" + HexFormat.of().toHexDigits(unsafe));
    }
    return document;
  }

  private void write(Value value) {
    if (value.hasEntries()) {
      emitter.emit(
          new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      value
          .entries()
          .forEach(
              (key, entry) -> {
                string(key, ScalarStyle.PLAIN);
                write(entry);
              });
      emitter.emit(new MappingEndEvent());
    } else if (value.hasElements()) {
      emitter.emit(
          new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      value.elements().forEach(this::write);
      emitter.emit(new SequenceEndEvent());
    } else if (value.isPresent() && value.kind() == Type.Kind.STRING) {
      string(value.asString(), style);
    } else {
      boolean isWhole =
          value.isPresent()
              && value.kind() == Type.Kind.NUMBER
              && value.asNumber().stripTrailingZeros().scale() <= 0;
      scalar(
          String.valueOf(isWhole ? value.asNumber().toBigInteger() : value.toJava()),
          true,
          ScalarStyle.PLAIN);
    }
  }

  private void string(String string, ScalarStyle wanted) {
    ScalarStyle chosen = string.contains("\n") ? ScalarStyle.LITERAL : wanted;
    for (char unsafe : UNSAFE) {
      if (string.indexOf(unsafe) >= 0) {
        chosen = ScalarStyle.DOUBLE_QUOTED;
      }
    }
    scalar(string, chosen == ScalarStyle.PLAIN && staysAString(string), chosen);
  }

  /** The emitter adds quotes if the text cannot stand in the style that is asked for. */
  private void scalar(String scalar, boolean mayBePlain, ScalarStyle wanted) {
    emitter.emit(
        new ScalarEvent(
            Optional.empty(), UNWRITTEN_TAG, new ImplicitTuple(mayBePlain, true), scalar, wanted));
  }

  /** Returns whether both YAML 1.2 and 1.1 read a text with no quotes as a string. */
  private static boolean staysAString(String plain) {
    return (plain.length() > "false".length() && Character.isLetter(plain.charAt(0)))
        || (CORE.resolve(plain, true).equals(Tag.STR) && !RETYPED.matcher(plain).matches());
  }
}
