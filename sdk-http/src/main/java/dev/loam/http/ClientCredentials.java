package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.JsonNode;

/** The token of an OAuth client, shared by all its requests. */
final class ClientCredentials {
  private final URI url;
  private final String login;
  private final String form;
  private final InstantSource clock;
  private final ReentrantLock lock = new ReentrantLock();
  private String token = "";
  private volatile Instant renewAt = Instant.MIN;

  ClientCredentials(
      URI url, String id, String secret, Collection<String> scopes, InstantSource clock) {
    this.url = url;
    this.clock = clock;
    // RFC 6749 has both escaped as in a form first.
    login = HttpApi.basic(HttpApi.escape(id), HttpApi.escape(secret));
    form =
        "grant_type=client_credentials"
            + (scopes.isEmpty() ? "" : "&scope=" + HttpApi.escape(String.join(" ", scopes)));
  }

  void expire() {
    renewAt = Instant.MIN;
  }

  /**
   * @throws RejectedException for any failure, since the request that needs the token has not been
   *     sent
   */
  String token(HttpApi api, Context context) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      if (!clock.instant().isBefore(renewAt)) {
        renew(api, context);
      }
      return token;
    } catch (IOException | IllegalArgumentException e) {
      throw new RejectedException("Cannot get a token from " + url, e);
    } finally {
      lock.unlock();
    }
  }

  private void renew(HttpApi api, Context context) throws IOException {
    context.redact(login.substring(login.indexOf(' ') + 1));
    Answer answer =
        Wire.send(
            new Request(api, "POST", url.toString()).readOnly(),
            Wire.request(
                "POST",
                url,
                Map.of(
                    "Authorization",
                    login,
                    "Accept",
                    "application/json",
                    "Content-Type",
                    "application/x-www-form-urlencoded"),
                Optional.of(form)),
            context);
    if (answer.status() == 429 || answer.status() / 100 == 5) {
      throw new RetryableException(answer.describe()).after(answer.retryAfter());
    }
    if (answer.status() != 200 || Keys.text(answer.json(), "access_token").isEmpty()) {
      throw new RejectedException(
          "Cannot get a token: "
              + (answer.status() == 200 ? "the answer has no access_token" : answer.describe()));
    }
    JsonNode granted = answer.json();
    token = granted.path("access_token").asString();
    renewAt = clock.instant().plusSeconds(granted.path("expires_in").asInt(300) * 9L / 10);
  }
}
