package dev.loam.openapi.resource;

import dev.loam.engine.value.Names;
import java.text.Normalizer;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Turns a document's names into those of Terraform and Java. */
public final class Words {
  private static final Map<String, String> IRREGULAR =
      Map.of(
          "people",
          "person",
          "children",
          "child",
          "indices",
          "index",
          "analyses",
          "analysis",
          "shelves",
          "shelf",
          "criteria",
          "criterion",
          "series",
          "series",
          "news",
          "news");
  private static final Set<String> OF_OBJECT =
      Set.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");
  private static final Pattern SECRET =
      Pattern.compile(
          ".*(pass(word|wd|phrase|code)|secret|token(?!i[sz])|credential|(api|private|access|signing|encryption|license|master|shared)_?key|authorization|auth_header|(^|_)(pwd|pin|otp|jwt|dsn)(_|$)|connection_string).*");
  private static final Pattern HARMLESS =
      Pattern.compile(
          ".*(name|_ids?|_types?|ttl|_ur[il]s?|_path|_endpoint|_polic(y|ies)|_period|_at|_time|_format|_method|_mode|_algorithm|_alg|_prefix|_hint|_cidrs|_flow|_version|_eight|_description|_scopes?|_status|_arn|_ref)");

  private Words() {}

  /** Returns a name in snake case, with only ASCII letters and digits, and a letter first. */
  public static String snake(String name) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^A-Za-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    String snake =
        Names.snakeCase(plain.substring(0, Math.min(plain.length(), 80))).replaceFirst("_$", "");
    return snake.matches("[a-z].*") ? snake : snake.isEmpty() ? "field" : "n" + snake;
  }

  /** Returns a name without its case and punctuation, which is the same for all its spellings. */
  public static String squash(String name) {
    return snake(name).replace("_", "");
  }

  /** Returns the singular of a name in snake case. */
  static String singular(String name) {
    String last = name.substring(name.lastIndexOf('_') + 1);
    String singular =
        IRREGULAR.getOrDefault(
            last,
            last.matches(".*(ss|x|sh|zz|[^a]ch|[eo]ach|status|alias|^bus|virus|campus)es|buses")
                ? last.substring(0, last.length() - 2)
                : last.matches(".{2,}ies") && !last.matches("(mov|cook|zomb)ies")
                    ? last.substring(0, last.length() - 3) + "y"
                    : last.matches(
                            ".*(ss|[^kpn]us|sis|alias|^sys|dns|tls|cors|https|kms|aws)|.?s|bonus|campus")
                        ? last
                        : last.replaceFirst("s$", ""));
    return name.substring(0, name.length() - last.length()) + singular;
  }

  /** Returns the name of a record's component. */
  public static String member(String attribute) {
    String name = Names.camelCase(attribute);
    return SourceVersion.isKeyword(name) || OF_OBJECT.contains(name) ? name + "_" : name;
  }

  /** Returns whether text of this name is likely to be a secret. */
  static boolean isSecret(String name) {
    return SECRET.matcher(snake(name)).matches() && !HARMLESS.matcher(snake(name)).matches();
  }

  /** Returns a name, or else that with a number, that is not yet taken, and takes it. */
  public static String unused(String wanted, Set<String> taken) {
    String free = wanted;
    for (int i = 2; !taken.add(squash(free)); i++) {
      free = wanted.substring(0, Math.min(wanted.length(), 70)) + "_" + i;
    }
    return free;
  }
}
