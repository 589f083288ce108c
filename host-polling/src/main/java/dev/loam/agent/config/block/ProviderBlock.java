package dev.loam.agent.config.block;

import dev.loam.agent.config.reference.Compiler;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Schema;
import java.util.List;
import java.util.Map;

/**
 * One configuration of a provider.
 *
 * @param name the provider's name, with its alias after a dot if it has one
 * @param rate the most requests each second
 * @param replaceOnDrift the default for its resources
 */
public record ProviderBlock(
    String name,
    ProviderSource source,
    Body body,
    int parallelism,
    double rate,
    boolean replaceOnDrift) {
  public static final List<String> LIFECYCLE = List.of("parallelism", "rate", "replace_on_drift");
  private static final int UNLIMITED = Integer.MAX_VALUE;

  public static ProviderBlock read(
      ProviderSource source, SourceLocation place, Syntax.Mapping given, Compiler compiler) {
    String name =
        source.name() + given.get("alias").map(alias -> "." + alias.scalar("alias")).orElse("");
    Syntax.Mapping limits =
        given.blockAt("lifecycle").allowing(LIFECYCLE, "a provider's lifecycle");
    Syntax.Mapping settings = given.without(List.of("alias", "lifecycle"));
    Schema schema = source.schema().settings();
    Body body =
        new Body(
            "provider " + name,
            place,
            settings,
            schema,
            compiler.object(settings, schema, "provider " + source.name()));
    return new ProviderBlock(
        name,
        source,
        body,
        limits
            .get("parallelism")
            .map(count -> Scalars.count(count, "parallelism", 1))
            .orElse(UNLIMITED),
        limits.get("rate").map(ProviderBlock::rate).orElse(Double.POSITIVE_INFINITY),
        LifecycleOptions.replaceOnDrift(limits).orElse(false));
  }

  public static ProviderBlock withoutSettings(ProviderSource source, String where) {
    SourceLocation place = new SourceLocation(where, 0);
    Body body =
        new Body(
            "provider " + source.name(),
            place,
            new Syntax.Mapping(Map.of(), place),
            source.schema().settings(),
            new Expression.MapOf(Map.of()));
    return new ProviderBlock(
        source.name(), source, body, UNLIMITED, Double.POSITIVE_INFINITY, false);
  }

  private static double rate(Syntax syntax) {
    String text = syntax.scalar("rate");
    if (!text.matches("\\d{1,9}(\\.\\d{1,3})?") || Double.parseDouble(text) == 0) {
      throw syntax
          .place()
          .mistake("rate must be a number of requests each second, such as 5 or 0.5");
    }
    return Double.parseDouble(text);
  }
}
