package dev.loam.expressions.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that Loam adds to CEL, which turn a value into text or text into a value. */
public final class Encodings {
  /** The name of the function that reads a file. */
  public static final String FILE = "file";

  private static final int MAX_FILE_MEBIBYTES = 8;

  /** Reading JSON or YAML takes about as long for a few characters as a step does. */
  private static final int PARSED_PER_STEP = 4;

  private final Optional<Path> directory;
  private final Budget budget;

  Encodings(Optional<Path> directory, Budget budget) {
    this.directory = directory;
    this.budget = budget;
  }

  /** Returns a function's result, or null if there is no such function here for that argument. */
  @Nullable Object apply(String name, Object argument) {
    if (name.equals("json.encode") || name.equals("yaml.encode")) {
      budget.text(Operands.weigh(argument, budget));
      Value value = Operands.toValue(argument);
      if (!value.isWhollyKnown()) {
        return Value.unknown(Type.STRING);
      }
      return paidFor(name.equals("json.encode") ? Json.print(value) : Yaml.print(value));
    }
    Function<String, Object> function =
        switch (name) {
          case "json.decode" -> text -> parsed(text, Json::parse);
          case "yaml.decode" -> text -> parsed(text, Encodings::parseYaml);
          case "base64.encode" ->
              text -> paidFor(Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
          case "urlencode" -> text -> paidFor(new PercentEscaper("-_.~", true).escape(text));
          case "sha256" -> text -> Hashing.sha256().hashString(text, UTF_8).toString();
          case FILE ->
              path ->
                  paidFor(
                      read(
                          directory
                              .orElseThrow(
                                  () -> new IllegalArgumentException("no file can be read here"))
                              .resolve(path)));
          default -> null;
        };
    String text = function == null ? null : Operands.text(argument).orElse(null);
    if (function == null || text == null) {
      return null;
    }
    budget.spend(Library.STEPS_PER_CALL);
    budget.scan(text.length());
    return function.apply(text);
  }

  /** These results are at most a few times as long as what was paid for to make them. */
  private String paidFor(String result) {
    budget.text(result.length());
    return result;
  }

  private Value parsed(String text, Function<String, Value> parser) {
    budget.spend(text.length() / PARSED_PER_STEP);
    try {
      Value value = parser.apply(text);
      budget.text(Math.min(Operands.weigh(value, budget), Budget.MAX_CHARACTERS));
      return value;
    } catch (Failure e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static Value parseYaml(String text) {
    YamlReader yaml = new YamlReader();
    List<Syntax> documents = yaml.confidentially(() -> yaml.read(text.getBytes(UTF_8), "the YAML"));
    if (documents.size() != 1) {
      throw new IllegalArgumentException(
          "the YAML has " + documents.size() + " documents, and must have one");
    }
    return documents.get(0).toJson();
  }

  private static String read(Path file) {
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(LimitedFile.read(file, MAX_FILE_MEBIBYTES)))
              .toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file
              + (e instanceof NoSuchFileException
                  ? " does not exist"
                  : " cannot be read as UTF-8 text: " + e));
    }
  }
}
