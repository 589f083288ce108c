package dev.loam.agent.config;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.reference.Compiler;
import dev.loam.agent.config.reference.Instances;
import dev.loam.engine.value.Json;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the entries of the {@code import} section. */
final class Imports {
  private Imports() {}

  /** Adds an entry's import id under its address. An identity becomes a JSON object. */
  static void read(Syntax entry, Compiler compiler, Map<String, String> imports) {
    Syntax.Mapping given =
        entry.mapping("an import").allowing(List.of("to", "id", "identity"), "an import");
    Syntax to = given.require("to", "an import");
    String address = Compiler.address(to);
    Instances all = compiler.expansion.instances(Address.resource(address), to.place());
    if ((all.isKnown() && !compiler.dependency(to).equals(address))
        || (!all.isSingle() && Address.keyText(address).isEmpty())) {
      throw to.place().mistake(address + " has instances, so say which one is imported");
    }
    List<String> identityNames =
        address.startsWith("data.")
            ? List.of()
            : all
                .declaration()
                .source()
                .schema()
                .resource(all.declaration().type())
                .identity()
                .attributes()
                .stream()
                .map(Attribute::name)
                .toList();
    if (given.get("id").isPresent() && given.get("identity").isPresent()) {
      throw entry.place().mistake("an import takes an id or an identity, and not both");
    }
    given
        .get("identity")
        .ifPresent(
            identity ->
                identity.mapping("identity").allowing(identityNames, "the identity of " + address));
    String id =
        given
            .get("identity")
            .map(
                identity ->
                    Json.print(
                        Value.object(
                            identity.labelled("identity").stream()
                                .filter(part -> !part.value().isNull())
                                .collect(
                                    Collectors.toMap(
                                        Syntax.Entry::key,
                                        part -> Value.of(part.value().scalar(part.key())))))))
            .orElseGet(() -> given.require("id", "an import").scalar("id"));
    if (address.startsWith("data.") || id.contains("${{") || imports.put(address, id) != null) {

      throw entry
          .place()
          .mistake(
              "an import must be the only one for its resource, and its id must be plain text");
    }
  }
}
