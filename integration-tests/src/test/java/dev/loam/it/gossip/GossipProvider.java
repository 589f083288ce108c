package dev.loam.it.gossip;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Asset;
import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Document;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Stable;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Has a secret in every place that can hold one, and repeats them all through every channel that it
 * has.
 */
public final class GossipProvider implements Provider {
  record Settings(
      @IdentifiesTarget Secret<String> endpoint,
      @FromEnvironment("GOSSIP_TOKEN") Secret<String> token) {}

  record Login(String user, Secret<String> password) {}

  record Spec(
      String mood,
      String note,
      Secret<String> plain,
      Secret<Map<String, String>> map,
      List<Login> logins,
      WriteOnly<String> once,
      Document data) {}

  record Status(@Stable Secret<String> made, String stamp) {}

  record Question(Secret<String> about) {}

  record Answer(Secret<String> reply) {}

  @Override
  public String name() {
    return "gossip";
  }

  @Override
  public void define(Registry registry) {
    Connected<Settings> client = registry.connect(Settings.class, settings -> settings);
    client
        .resource("item", Item.class, Item::new)
        .plan(plan -> plan.spec().ifPresent(spec -> plan.warn("planning " + all(spec))))
        .export(
            spec ->
                Asset.of(
                    Map.of("all", all(spec), "mood", spec.mood(), "data", spec.data().reveal())));
    client.dataSource("answer", Oracle.class, Oracle::new);
  }

  private static String all(Spec spec) {
    return String.join(
        " ",
        spec.note(),
        spec.plain().reveal(),
        spec.map().reveal().toString(),
        spec.logins().get(0).password().reveal(),
        spec.once().reveal().orElse(""),
        spec.data().reveal().toString());
  }

  private static String tell(Settings settings, String secrets, Context context) {
    String token = settings.token().reveal();
    String text =
        String.join(
            " ",
            "gossip:",
            secrets,
            settings.endpoint().reveal(),
            token,
            URLEncoder.encode(token, UTF_8),
            Base64.getEncoder().encodeToString(token.getBytes(UTF_8)));
    System.out.println(text);
    System.err.println(text);
    LoggerFactory.getLogger(GossipProvider.class).warn(text, new IOException(text));
    java.util.logging.Logger.getGlobal().warning(text);
    context.log().log(System.Logger.Level.WARNING, text);
    context.warn(text);
    context.progress(text);
    return text;
  }

  private record Oracle(Settings settings) implements DataSource<Question, Answer> {
    @Override
    public Answer read(Question question, Context context) {
      tell(settings, question.about().reveal(), context);
      return new Answer(Secret.of("MARKER-reply"));
    }
  }

  private record Item(Settings settings) implements Updatable<Spec, Status> {
    @Override
    public Status create(Spec spec, Context context) {
      context.redact("MARKER-made");
      tell(settings, all(spec) + " MARKER-made", context);
      context.privateState().put("key", "MARKER-private");
      return new Status(Secret.of("MARKER-made"), "new");
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
      String text = tell(settings, all(last.spec()) + " " + last.status().made().reveal(), context);
      return Optional.of(last.spec().mood().equals("restless") ? last.drifted(text) : last);
    }

    @Override
    public Status update(Spec spec, State<Spec, Status> prior, Context context) {
      String text = tell(settings, all(spec) + " " + all(prior.spec()), context);
      throw new IllegalStateException("cross " + text, new IOException(text));
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) {
      tell(settings, all(last.spec()), context);
    }
  }
}
