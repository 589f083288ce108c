package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Tells an API's own 404 from that of a gateway which has lost its route, by evidence that such a
 * gateway cannot give.
 */
record Presence(Request request, Context context) {
  boolean isShownBy(Answer missing) throws InterruptedException {
    String base = request.api.base.getRawPath();
    if (request.api.healthPath.isPresent()) {
      return probe(base + request.api.healthPath.get())
          .filter(answer -> answer.status() / 100 == 2)
          .isPresent();
    }
    return aParentAnswers() || differsFromNoRoute(missing);
  }

  /** An API whose paths end in a slash may redirect one that does not. */
  private String slash() {
    return request.target.split("\\?", 2)[0].endsWith("/") ? "/" : "";
  }

  /**
   * A gateway that has lost the route to a path says the same of any path below it. An API has one
   * answer for an object that it lacks, and often another for a path that it lacks.
   */
  private boolean differsFromNoRoute(Answer missing) throws InterruptedException {
    return missing.json().isObject()
        && probe(Route.bare(request.target) + "/" + UUID.randomUUID() + "/" + UUID.randomUUID())
            .filter(
                other ->
                    other.isMissing()
                        && !Set.copyOf(other.json().propertyNames())
                            .equals(Set.copyOf(missing.json().propertyNames())))
            .isPresent();
  }

  private boolean aParentAnswers() throws InterruptedException {
    String base = request.api.base.getRawPath();
    Set<String> paths = new LinkedHashSet<>();
    request.collections.forEach(path -> paths.add(base + path));
    for (String start :
        Stream.concat(Stream.of(request.target), List.copyOf(paths).stream()).toList()) {
      for (String above = Route.parent(start);
          above.length() > base.length();
          above = Route.parent(above)) {
        paths.add(above + slash());
      }
    }
    for (String path : paths) {
      if (probe(path)
          .filter(
              answer -> answer.status() == 405 || (answer.status() / 100 == 2 && !answer.isPage()))
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Asks once. The API need not have such a path, so a failure only fails to show anything. */
  private Optional<Answer> probe(String target) throws InterruptedException {
    try {
      return Optional.of(new Exchange(new Request(request.api, "GET", target), context).once());
    } catch (IOException | ProviderException e) {
      return Optional.empty();
    }
  }
}
