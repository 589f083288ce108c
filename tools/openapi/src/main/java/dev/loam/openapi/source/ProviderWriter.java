package dev.loam.openapi.source;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.loam.openapi.config.Config;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Login;
import dev.loam.openapi.document.OpenApiDocument;
import dev.loam.openapi.resource.Words;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;

/** Writes a provider's settings, and the class that declares its resources. */
public final class ProviderWriter {
  private static final TypeName TEXT = Java.optional(ClassName.get(String.class));
  private static final TypeName SECRET =
      Java.optional(Java.of(Java.api("Secret"), ClassName.get(String.class)));

  private final Config config;
  private final Set<String> taken = new HashSet<>();
  private final List<ParameterSpec> settings = new ArrayList<>();
  private final CodeBlock.Builder client = CodeBlock.builder();

  /** Prepares to write the provider that a file describes. */
  public ProviderWriter(Config config) {
    this.config = config;
  }

  /** Returns the source of {@code Resources}. */
  public String resources(List<ResourceWriter> resources) {
    TypeSpec.Builder type =
        TypeSpec.classBuilder("Resources")
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addJavadoc(
                "Declares each generated type. A field takes further options, such as an"
                    + " upgrade.\n");
    MethodSpec.Builder declare =
        MethodSpec.constructorBuilder()
            .addModifiers(Modifier.PUBLIC)
            .addParameter(Java.of(Java.api("Connected"), Java.HTTP_API), "api");
    for (ResourceWriter each : resources) {
      String name = each.resource.name();
      ClassName used =
          each.resource
              .entry()
              .text("class")
              .map(own -> subclass(each.resource.entry(), own))
              .orElse(each.name);
      type.addField(
          Java.of(Java.api("ResourceOptions"), each.spec, each.status, Java.HTTP_API),
          Words.member(name),
          Modifier.PUBLIC,
          Modifier.FINAL);
      // To set an object that always exists a second time makes no second one.
      declare.addStatement(
          "this.$L = api.resource($S, $T.class, $T::new)$L",
          Words.member(name),
          name,
          used,
          used,
          each.resource.isSingle() ? ".idempotentCreate()" : "");
      if (each.isListed()) {
        ClassName data = each.name.nestedClass("Data");
        declare.addStatement(
            "api.dataSource($S, $T.class, client -> new $T(new $T(client)))",
            name,
            data,
            data,
            used);
      }
    }
    return Java.print(config.javaPackage(), type.addMethod(declare.build()).build());
  }

  private ClassName subclass(Entry entry, String name) {
    if (!SourceVersion.isName(name) || !name.matches("([a-z]\\w*\\.)*[A-Z][\\w.]*")) {
      throw entry.mistake(
          "class", "class must be the name of a Java class, such as com.acme.Users");
    }
    return ClassName.bestGuess(
        Character.isUpperCase(name.charAt(0)) ? config.javaPackage() + "." + name : name);
  }

  /** Returns the source of {@code Settings}, with a login for each that the document offers. */
  public String settings(OpenApiDocument document) {
    String base = document.basePath();
    setting(
        "base_url",
        ClassName.get(URI.class),
        "The server's address"
            + (base.isEmpty() ? "." : ". If it has no path, " + base + " is added."),
        Java.marker(Java.model("IdentifiesTarget")));
    client.addStatement(
        base.isEmpty()
            ? CodeBlock.of(
                "$T api = $T.at(baseUrl)", Java.HTTP_API.nestedClass("Builder"), Java.HTTP_API)
            : CodeBlock.of(
                "$T api = $T.at(baseUrl.getRawAuthority() != null &&"
                    + " baseUrl.getPath().matches(\"/?\") ? baseUrl.resolve($S) : baseUrl)",
                Java.HTTP_API.nestedClass("Builder"),
                Java.HTTP_API,
                base));
    List<Login> logins = document.logins();
    Predicate<Login.Kind> offers = kind -> logins.stream().anyMatch(login -> login.kind() == kind);
    List<Login> keys =
        logins.stream()
            .filter(
                login -> !login.name().isEmpty() && login.kind() != Login.Kind.CLIENT_CREDENTIALS)
            // A key in a URL ends up in logs, so it is offered only if no header is.
            .filter(login -> login.kind() != Login.Kind.QUERY || !offers.test(Login.Kind.HEADER))
            .toList();
    Stream.of(
            "username",
            "password",
            "client_id",
            "client_secret",
            "token_url",
            "scopes",
            "headers",
            "ca_certificate",
            "health_path",
            "client",
            "api",
            "key",
            "id",
            "user",
            "alias",
            "version",
            "source",
            "count",
            "lifecycle",
            "for_each",
            "depends_on")
        .map(Words::squash)
        .forEach(taken::add);
    if (logins.isEmpty() || offers.test(Login.Kind.BEARER)) {
      client.addStatement(
          "$L.ifPresent(key -> api.bearer(key.reveal()))",
          setting(Words.unused("token", taken), SECRET, "A bearer token."));
    }
    keys.forEach(this::key);
    if (logins.isEmpty() || offers.test(Login.Kind.BASIC)) {
      setting("username", TEXT, "A user, for basic authentication.");
      setting("password", SECRET, "That user's password.");
      client.addStatement(
          "username.ifPresent(user -> api.basic(user, password.map($T::reveal).orElse(\"\")))",
          Java.api("Secret"));
    }
    logins.stream()
        .filter(login -> login.kind() == Login.Kind.CLIENT_CREDENTIALS)
        .findFirst()
        .ifPresent(this::clientCredentials);
    setting(
        "headers",
        Java.of(
            Java.api("Secret"), ParameterizedTypeName.get(Map.class, String.class, String.class)),
        "More headers for each request.");
    setting("ca_certificate", TEXT, "The only authorities to trust, in PEM.");
    setting(
        "health_path",
        TEXT,
        "A path that answers whenever the API is there. It tells the API's 404 from a gateway's.");
    client
        .addStatement("headers.reveal().forEach(api::header)")
        .addStatement("caCertificate.ifPresent(api::caCertificate)");
    config
        .top()
        .text("health_path")
        .ifPresent(
            path -> {
              if (!path.matches("/[^{}\\s]*")) {
                throw config.top().mistake("health_path", "health_path is a path such as /health");
              }
              client.addStatement("api.healthPath($S)", path);
            });
    client.addStatement("healthPath.ifPresent(api::healthPath)").addStatement("return api");
    return Java.print(
        config.javaPackage(),
        TypeSpec.recordBuilder("Settings")
            .addModifiers(Modifier.PUBLIC)
            .recordConstructor(MethodSpec.constructorBuilder().addParameters(settings).build())
            .addMethod(
                MethodSpec.methodBuilder("client")
                    .addModifiers(Modifier.PUBLIC)
                    .addJavadoc(
                        "Returns a builder of the client, with the address and the login.\n")
                    .returns(Java.HTTP_API.nestedClass("Builder"))
                    .addCode(client.build())
                    .build())
            .build());
  }

  private void key(Login login) {
    boolean token = !login.prefix().isEmpty();
    String usual = token ? "token" : "api_key";
    String name =
        setting(
            Words.unused(
                taken.contains(Words.squash(usual))
                        || !(login.scheme() + login.name()).matches("(?is).*(key|token|auth).*")
                    ? Words.snake(login.scheme())
                    : usual,
                taken),
            SECRET,
            "What is sent in the "
                + (login.kind() == Login.Kind.QUERY
                    ? "query parameter"
                    : login.kind().name().toLowerCase(Locale.ROOT))
                + " "
                + login.name()
                + (token ? ", after " + login.prefix().strip() : "")
                + ".");
    client.addStatement(
        "$L.ifPresent(key -> api.$L($S, $Lkey.reveal().strip()))",
        name,
        login.kind() == Login.Kind.QUERY ? "query" : "header",
        login.kind() == Login.Kind.COOKIE ? "Cookie" : login.name(),
        login.kind() == Login.Kind.COOKIE || token
            ? CodeBlock.of("$S + ", token ? login.prefix() : login.name() + "=")
            : "");
  }

  /** The token's URL is a setting, so that a secret goes only where its user has said. */
  private void clientCredentials(Login login) {
    boolean relative = login.name().matches("(/[\\w.~-]+)+/?");
    setting("client_id", TEXT, "An OAuth client.");
    setting("client_secret", SECRET, "That client's secret.");
    setting(
        "token_url",
        Java.optional(ClassName.get(URI.class)),
        "Where that client gets its token"
            + (relative ? ". By default, " : ", such as ")
            + login.name()
            + ".");
    setting(
        "scopes",
        ParameterizedTypeName.get(List.class, String.class),
        "The scopes that it asks for.");
    client.addStatement(
        "clientId.ifPresent(id -> api.clientCredentials(tokenUrl.$L, id,"
            + " clientSecret.map($T::reveal).orElse(\"\"), scopes))",
        relative
            ? CodeBlock.of("orElse(baseUrl.resolve($S))", login.name())
            : CodeBlock.of(
                "orElseThrow(() -> new $T($S))",
                Java.api("RejectedException"),
                "client_id needs token_url"),
        Java.api("Secret"));
  }

  /** Adds a setting, and returns its name in Java. */
  private String setting(String name, TypeName type, String description, AnnotationSpec... more) {
    taken.add(Words.squash(name));
    settings.add(
        ParameterSpec.builder(type, Words.member(name))
            .addAnnotations(Java.description(description).stream().toList())
            .addAnnotation(
                Java.text(
                    Java.model("FromEnvironment"),
                    (config.name() + "_" + name).toUpperCase(Locale.ROOT)))
            .addAnnotations(List.of(more))
            .build());
    return Words.member(name);
  }
}
