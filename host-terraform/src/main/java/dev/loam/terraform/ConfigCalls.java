package dev.loam.terraform;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.wire.proto.Wire;
import java.util.List;

/** Answers the calls that validate a configuration or configure the provider. */
final class ConfigCalls {
  private ConfigCalls() {}

  static Wire.ValidateProviderConfig.Response validateProviderConfig(
      Exchange exchange, Wire.ValidateProviderConfig.Request request) {
    return Wire.ValidateProviderConfig.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.PROVIDER, exchange.schema().name(), request.getConfig()))
        .build();
  }

  static Wire.ValidateDataResourceConfig.Response validateDataResourceConfig(
      Exchange exchange, Wire.ValidateDataResourceConfig.Request request) {
    return Wire.ValidateDataResourceConfig.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.DATA_SOURCE, request.getTypeName(), request.getConfig()))
        .build();
  }

  static Wire.ValidateEphemeralResourceConfig.Response validateEphemeralResourceConfig(
      Exchange exchange, Wire.ValidateEphemeralResourceConfig.Request request) {
    return Wire.ValidateEphemeralResourceConfig.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.EPHEMERAL, request.getTypeName(), request.getConfig()))
        .build();
  }

  static Wire.ValidateListResourceConfig.Response validateListResourceConfig(
      Exchange exchange, Wire.ValidateListResourceConfig.Request request) {
    return Wire.ValidateListResourceConfig.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.LIST, request.getTypeName(), request.getConfig()))
        .build();
  }

  static Wire.ValidateActionConfig.Response validateActionConfig(
      Exchange exchange, Wire.ValidateActionConfig.Request request) {
    return Wire.ValidateActionConfig.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.ACTION, request.getActionType(), request.getConfig()))
        .build();
  }

  static Wire.PlanAction.Response planAction(Exchange exchange, Wire.PlanAction.Request request) {
    return Wire.PlanAction.Response.newBuilder()
        .addAllDiagnostics(
            validate(exchange, Category.ACTION, request.getActionType(), request.getConfig()))
        .build();
  }

  static Wire.ConfigureProvider.Response configureProvider(
      Exchange exchange, Wire.ConfigureProvider.Request request) {
    exchange.lifecycle.hostedByTerraform(request.getTerraformVersion());
    Runnable work =
        () ->
            exchange.lifecycle.configure(
                Exchange.decode(request.getConfig(), exchange.schema().settings().type()),
                exchange.call);
    return Wire.ConfigureProvider.Response.newBuilder()
        .addAllDiagnostics(exchange.attempt(work))
        .build();
  }

  static Wire.ValidateResourceConfig.Response validateResourceConfig(
      Exchange exchange, Wire.ValidateResourceConfig.Request request) {
    Runnable work =
        () -> {
          Request config =
              exchange.request(Category.RESOURCE, request.getTypeName(), request.getConfig());
          Schema schema = exchange.schema().of(Category.RESOURCE, request.getTypeName());
          if (!request.getClientCapabilities().getWriteOnlyAttributesAllowed()
              && !NestedObjects.without(schema, config.value(), Attribute::isWriteOnly)
                  .equals(config.value())) {
            throw Failure.of(
                "Write-only values are not supported",
                "This version would store the value in its plans. Use Terraform or OpenTofu 1.11 or"
                    + " later.");
          }
          exchange.lifecycle.validate(Category.RESOURCE, config, exchange.call);
        };
    return Wire.ValidateResourceConfig.Response.newBuilder()
        .addAllDiagnostics(exchange.attempt(work))
        .build();
  }

  private static List<Wire.Diagnostic> validate(
      Exchange exchange, Category category, String type, Wire.DynamicValue config) {
    return exchange.attempt(
        () ->
            exchange.lifecycle.validate(
                category, exchange.request(category, type, config), exchange.call));
  }
}
