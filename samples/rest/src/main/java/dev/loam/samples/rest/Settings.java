package dev.loam.samples.rest;

import dev.loam.api.Secret;
import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.Description;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Matches;
import dev.loam.api.model.ValidatedBy;
import dev.loam.http.HttpApi;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the API is, and how to log in to it. */
@AllOrNoneOf({"username", "password"})
record Settings(
    @Description("What each path is added to, such as `https://api.example.com/v1`.")
        @IdentifiesTarget
        @FromEnvironment("REST_BASE_URL")
        @Matches("(?i)https?://[^/?#@]+[^?#]*")
        URI baseUrl,
    @Description("Headers for each request.") Map<String, String> headers,
    @Description("The same, for secrets.") Secret<Map<String, String>> sensitiveHeaders,
    @Description("A bearer token.") @FromEnvironment("REST_TOKEN") Optional<Secret<String>> token,
    @Description("A user for basic authentication, in place of the token.")
        Optional<String> username,
    @Description("That user's password.") Optional<Secret<String>> password,
    @Description("OAuth client credentials, in place of the token.") Optional<OAuth> oauth,
    @Description("The only authorities to trust, in PEM.") Optional<String> caCertificate,
    @Description(
            "A path that succeeds whenever the API is there. It tells the API's 404 from a"
                + " gateway's, where the collections cannot be read.")
        @ValidatedBy(Paths.Plain.class)
        Optional<String> healthPath,
    @Description(
            "How long one try of a request may take. By default 30 seconds for a read, and 3"
                + " minutes for a change.")
        Optional<Duration> requestTimeout) {

  record OAuth(
      @Matches("(?i)https?://[^/?#@]+[^#]*") URI tokenUrl,
      String clientId,
      Secret<String> clientSecret,
      List<String> scopes) {}

  HttpApi connect() {
    HttpApi.Builder api = HttpApi.at(baseUrl);
    if (oauth.isPresent()) {
      OAuth client = oauth.get();
      api.clientCredentials(
          client.tokenUrl(), client.clientId(), client.clientSecret().reveal(), client.scopes());
    } else if (username.isPresent()) {
      api.basic(username.get(), password.orElseThrow().reveal());
    } else {
      token.map(Secret::reveal).ifPresent(api::bearer);
    }
    headers.forEach(api::header);
    sensitiveHeaders.reveal().forEach(api::header);
    caCertificate.ifPresent(api::caCertificate);
    healthPath.ifPresent(api::healthPath);
    requestTimeout.ifPresent(api::timeout);
    return api.build();
  }
}
