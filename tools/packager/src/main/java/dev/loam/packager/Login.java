package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import java.util.Base64;
import java.util.Optional;

/** The credentials that a build tool has for the server that a provider is published to. */
public final class Login {
  private final String username;
  private final String password;
  private final String advice;

  /**
   * Takes empty texts for what is not set. A password alone is a bearer token.
   *
   * @param advice a sentence that says where the build tool looks for them
   */
  public Login(String username, String password, String advice) {
    this.username = username;
    this.password = password;
    this.advice = advice;
  }

  Optional<String> authorization() {
    if (!username.isEmpty()) {
      return Optional.of(
          "Basic "
              + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8)));
    }
    // The HTTP client would refuse such a header, and quote it.
    if (!password.strip().matches("[!-~]*")) {
      throw Failure.of(
          "Invalid token",
          "A password with no username is a token, which is one word of ASCII. " + advice);
    }
    return password.isBlank() ? Optional.empty() : Optional.of("Bearer " + password.strip());
  }

  String advice() {
    return advice;
  }
}
