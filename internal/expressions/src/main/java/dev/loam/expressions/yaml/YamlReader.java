package dev.loam.expressions.yaml;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.schema.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML or JSON, within limits that count each alias as what it stands for. */
public final class YamlReader {
  public static final int MAX_BYTES = 32 << 20;
  public static final int MAX_VALUES = 2_000_000;
  public static final int MAX_DEPTH = 64;
  private static final int REFILLS_PER_LINE = 2;

  private static final Pattern UNQUOTED_REFERENCE = Pattern.compile("\\$\\{\\{");

  private static final Pattern ONLY_IN_JSON = Pattern.compile("[\\x7f-\\x9f\\ufffe\\uffff]");

  private record Anchored(Syntax syntax, long values, long characters, int height) {}

  /** Whether it is reading variables' values, in which even a key may be secret. */
  private boolean confidential;

  private final Map<String, Anchored> anchors = new HashMap<>();

  /** One copy of each key, since most are repeated in every resource. */
  private final Map<String, String> keys = new HashMap<>();

  private SourceLocation lastPlace = new SourceLocation("", 0);
  private long values;
  private long characters;
  private int deepest;

  /** Does some reading whose errors must quote nothing of what is read. */
  public List<Syntax> confidentially(Supplier<List<Syntax>> reading) {
    confidential = true;
    try {
      return reading.get();
    } finally {
      confidential = false;
    }
  }

  /** Returns the documents of a file. The limits hold over all that one reader reads. */
  public List<Syntax> read(Path file) {
    SourceLocation whole = new SourceLocation(file.toString(), 0);
    byte[] bytes;
    try {
      bytes = LimitedFile.read(file, MAX_BYTES >> 20);
    } catch (IllegalArgumentException e) {
      throw whole.mistake(String.valueOf(e.getMessage()));
    } catch (NoSuchFileException e) {
      throw whole.mistake("there is no such file");
    } catch (IOException e) {
      throw whole.mistake("it cannot be read: " + e);
    }
    return read(bytes, file.toString());
  }

  public List<Syntax> read(byte[] bytes, String source) {
    List<Syntax> documents = new ArrayList<>();
    try {
      // Holding that many values takes far more memory than counting them does.
      if (bytes.length > MAX_VALUES) {
        YamlReader counter = new YamlReader();
        int depth = 0;
        for (Event event : events(bytes)) {
          counter.count(
              event instanceof NodeEvent ? 1 : 0, 0, depth, place(source, event.getStartMark()));
          depth +=
              event instanceof CollectionStartEvent
                  ? 1
                  : event instanceof CollectionEndEvent ? -1 : 0;
        }
      }
      Iterator<Event> events = events(bytes).iterator();
      while (events.hasNext()) {
        if (events.next() instanceof NodeEvent start) {
          documents.add(node(start, events, source, 1));
        }
      }
      return documents;
    } catch (MarkedYamlEngineException e) {
      // The library's own message quotes the line, which may hold a secret.
      boolean reference =
          e.getProblemMark()
              .filter(mark -> UNQUOTED_REFERENCE.matcher(mark.createSnippet()).find())
              .isPresent();
      String begun =
          e.getContextMark()
              .map(mark -> ", " + e.getContext() + " that starts on line " + (mark.getLine() + 1))
              .orElse("");
      throw place(source, e.getProblemMark())
          .mistake(
              "not valid YAML"
                  + (confidential ? "" : ": " + e.getProblem())
                  + begun
                  + noBreakSpace(bytes)
                  + (reference ? ". Put quotes around a value with a reference in it" : ""));
    } catch (YamlEngineException e) {
      throw new SourceLocation(source, 0)
          .mistake(
              e.getCause() instanceof CharacterCodingException
                  ? "it is not UTF-8 text; save it as UTF-8"
                  : "not valid YAML: " + e.getMessage());
    }
  }

  private static Iterable<Event> events(byte[] bytes) {
    // The scanner copies the word that it is in each time that it refills its buffer.
    int longest = 1 << 16;
    for (int i = 0, length = 0; i < bytes.length; i++) {
      length = bytes[i] == '\n' ? 0 : length + 1;
      longest = Math.max(longest, length / REFILLS_PER_LINE);
    }
    LoadSettings settings =
        LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).setBufferSize(longest).build();
    return new Parse(settings).parseInputStream(new ByteArrayInputStream(escapingJson(bytes)));
  }

  /**
   * JSON lets a string have some characters that YAML wants escaped, and their escapes are the same
   * in both.
   */
  private static byte[] escapingJson(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (!ONLY_IN_JSON.matcher(text).find()) {
      return bytes;
    }
    try {
      Json.parse(bytes);
      return ONLY_IN_JSON
          .matcher(text)
          .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)))
          .getBytes(StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notJson) {
      return bytes;
    }
  }

  /** Text pasted from a web page has them, and they look like spaces. */
  private static String noBreakSpace(byte[] bytes) {
    List<String> lines = new String(bytes, StandardCharsets.UTF_8).lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).contains("\u00a0"))
        .mapToObj(i -> ". Line " + (i + 1) + " has a no-break space, which is not a space to YAML")
        .findFirst()
        .orElse("");
  }

  private Syntax node(NodeEvent event, Iterator<Event> events, String source, int depth) {
    SourceLocation here = place(source, event.getStartMark());
    SourceLocation place = here.equals(lastPlace) ? lastPlace : here;
    lastPlace = place;
    if (event instanceof AliasEvent alias) {
      Anchored anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw place.mistake(
            "this alias has no finished anchor before it. Put quotes around text that starts with"
                + " *");
      }
      count(anchored.values(), anchored.characters(), depth + anchored.height(), place);
      return anchored.syntax();
    }
    long valuesBefore = values;
    long charactersBefore = characters;
    int deepestBefore = deepest;
    deepest = depth;
    count(1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, depth, place);
    Optional<String> tag =
        event instanceof ScalarEvent scalar
            ? scalar.getTag()
            : ((CollectionStartEvent) event).getTag();
    if (tag.isPresent() && !tag.get().startsWith("tag:yaml.org,2002:")) {
      throw place.mistake("YAML tags are not supported. Put quotes around text that starts with !");
    }
    Syntax syntax;
    if (event instanceof ScalarEvent scalar) {
      if (scalar.isPlain() && scalar.getValue().isEmpty() && scalar.getAnchor().isPresent()) {
        throw place.mistake("this anchor has no value. Put quotes around text that starts with &");
      }
      syntax =
          new Syntax.Scalar(
              scalar.getValue(),
              tag.map(name -> name.matches(".*:(int|float|bool|null)")).orElse(scalar.isPlain()),
              place);
    } else {
      List<Syntax> children = new ArrayList<>();
      for (Event next = events.next(); next instanceof NodeEvent child; next = events.next()) {
        children.add(node(child, events, source, depth + 1));
      }
      syntax =
          event.getEventId() == Event.ID.SequenceStart
              ? new Syntax.Sequence(children, place)
              : mapping(children, place);
    }
    event
        .getAnchor()
        .ifPresent(
            anchor ->
                anchors.put(
                    anchor.getValue(),
                    new Anchored(
                        syntax,
                        values - valuesBefore,
                        characters - charactersBefore,
                        deepest - depth)));
    deepest = Math.max(deepest, deepestBefore);
    return syntax;
  }

  private Syntax mapping(List<Syntax> keysAndValues, SourceLocation place) {
    Map<String, Syntax.Entry> entries = new LinkedHashMap<>(keysAndValues.size());
    List<Syntax> merged = new ArrayList<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      Syntax value = keysAndValues.get(i + 1);
      if (!(keysAndValues.get(i) instanceof Syntax.Scalar key)) {
        throw keysAndValues
            .get(i)
            .place()
            .mistake("a key must be plain text. Put quotes around text that starts with a bracket");
      }
      if (key.plain() && key.text().equals("<<")) {
        merged.addAll(value.oneOrMany());
        continue;
      }
      String name = keys.computeIfAbsent(key.text(), text -> Value.of(text).asString());
      Syntax.Entry first = entries.put(name, new Syntax.Entry(name, key.place(), value));
      if (first != null) {
        throw key.place()
            .mistake(
                (confidential ? "this key" : name)
                    + " is given twice; the first is on line "
                    + first.place().line());
      }
    }
    merged.forEach(
        other -> other.mapping("what << merges").entries().forEach(entries::putIfAbsent));
    return new Syntax.Mapping(entries, place);
  }

  private void count(long moreValues, long moreCharacters, int depth, SourceLocation place) {
    values += moreValues;
    characters += moreCharacters;
    deepest = Math.max(deepest, depth);
    if (depth > MAX_DEPTH) {
      throw place.mistake("it nests deeper than the limit of " + MAX_DEPTH + " levels");
    }
    if (values > MAX_VALUES || characters > MAX_BYTES) {
      throw place.mistake(
          "with its aliases written out, the configuration is past the limit of "
              + MAX_VALUES
              + " values or "
              + (MAX_BYTES >> 20)
              + " MiB of text");
    }
  }

  private static SourceLocation place(String source, Optional<Mark> mark) {
    return new SourceLocation(source, mark.map(at -> at.getLine() + 1).orElse(0));
  }
}
