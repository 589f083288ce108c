package dev.loam.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Tells an API's own 404 from that of a gateway which has lost its route. */
record Presence(HttpApi api, String path, Context context) {
  private static final String LISTED = "listed";

  /** Notes, once for each object, how the API behaves while it is known to be there. */
  void learn() throws InterruptedException {
    if (api.healthPath.isEmpty() && !context.privateState().containsKey(key())) {
      String absent = name().matches("\\d+") ? "2147483646" : UUID.randomUUID().toString();
      context
          .privateState()
          .put(
              key(),
              answersAbove()
                  ? LISTED
                  : probe(collection() + "/" + absent)
                      .filter(Answer::isMissing)
                      .map(answer -> form(answer, absent))
                      .orElse(""));
    }
  }

  boolean isShownBy(Answer missing) throws InterruptedException {
    if (api.healthPath.isPresent()) {
      return probe(api.healthPath.get()).filter(answer -> answer.status() / 100 == 2).isPresent();
    }
    String learnt = context.privateState().getOrDefault(key(), "");
    return answersAbove()
        || (missing.keys().isPresent()
            ? !learnt.equals(LISTED)
                || probe("/" + UUID.randomUUID())
                    .filter(other -> !other.keys().equals(missing.keys()))
                    .isPresent()
            : learnt.equals(form(missing, name())));
  }

  private String key() {
    return "loam.http.presence " + collection();
  }

  private String bare() {
    return path.split("\\?", 2)[0].replaceFirst("(.)/+$", "$1");
  }

  private String collection() {
    return bare().substring(0, bare().lastIndexOf('/'));
  }

  private String name() {
    return bare().substring(bare().lastIndexOf('/') + 1);
  }

  /** Returns a digest of what the 404 for one name has in common with that for any other. */
  private static String form(Answer missing, String name) {
    String text = missing.text().replaceAll("\\b" + Pattern.quote(name) + "\\b|\\d", "");
    return UUID.nameUUIDFromBytes(
            (missing.header("Content-Type").orElse("") + text).getBytes(UTF_8))
        .toString();
  }

  private boolean answersAbove() throws InterruptedException {
    for (String above = collection();
        !above.isEmpty();
        above = above.substring(0, above.lastIndexOf('/'))) {
      // A gateway may serve a page for any path.
      if (probe(above)
          .filter(
              answer ->
                  answer.status() == 405
                      || (answer.status() / 100 == 2
                          && !answer.text().stripLeading().startsWith("<")))
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Asks once. The API need not have such a path, so a failure only fails to show anything. */
  private Optional<Answer> probe(String other) throws InterruptedException {
    try {
      return Optional.of(new Request(api, "GET", other).once(context));
    } catch (IOException | ProviderException e) {
      return Optional.empty();
    }
  }
}
