package dev.loam.terraform;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.value.Elements;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.wire.proto.Wire;
import java.util.function.BiFunction;

/** Answers the calls that validate a configuration or configure the provider. */
final class ConfigCalls {
  private ConfigCalls() {}

  static Wire.ProblemsSecond validateProvider(Exchange exchange, Wire.SettingsRequest request) {
    return Wire.ProblemsSecond.newBuilder()
        .addAllProblems(
            validate(exchange, Category.PROVIDER, exchange.schema().name(), request.getConfig())
                .getProblemsList())
        .build();
  }

  static Wire.ProblemsFirst configure(Exchange exchange, Wire.ConfigureRequest request) {
    return problems(
        exchange,
        () ->
            exchange.lifecycle.configure(
                Exchange.decode(request.getConfig(), exchange.schema().settings().type()),
                exchange.call));
  }

  static Wire.ProblemsFirst validateResource(Exchange exchange, Wire.ConfigRequest request) {
    return problems(
        exchange,
        () -> {
          Request config =
              exchange.request(Category.RESOURCE, request.getType(), request.getConfig());
          Schema schema = exchange.schema().of(Category.RESOURCE, request.getType());
          if (!request.getAbilities().getWriteOnly()
              && !Elements.without(schema, config.value(), Attribute::isWriteOnly)
                  .equals(config.value())) {
            throw Failure.of(
                "Write-only values are not supported",
                "This version would store the value in its plans. Use Terraform or OpenTofu 1.11 or"
                    + " later.");
          }
          exchange.lifecycle.validate(Category.RESOURCE, config, exchange.call);
        });
  }

  static Wire.ProblemsFirst planAction(Exchange exchange, Wire.ConfigRequest request) {
    return validate(exchange, Category.ACTION, request.getType(), request.getConfig());
  }

  static BiFunction<Exchange, Wire.PlainConfigRequest, Wire.ProblemsFirst> validate(
      Category category) {
    return (exchange, request) ->
        validate(exchange, category, request.getType(), request.getConfig());
  }

  private static Wire.ProblemsFirst validate(
      Exchange exchange, Category category, String type, Wire.Encoded config) {
    return problems(
        exchange,
        () ->
            exchange.lifecycle.validate(
                category, exchange.request(category, type, config), exchange.call));
  }

  static Wire.ProblemsFirst problems(Exchange exchange, Runnable work) {
    return Wire.ProblemsFirst.newBuilder().addAllProblems(exchange.attempt(work)).build();
  }
}
