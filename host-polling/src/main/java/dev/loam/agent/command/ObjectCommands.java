package dev.loam.agent.command;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.pass.RecordEdits;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Summary;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.StateJson;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands about one stored object. A running agent carries out those that change it. */
final class ObjectCommands {
  private ObjectCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Show(invocation),
        new Forget(invocation),
        new Replace(invocation),
        new Untaint(invocation),
        new Check(invocation));
  }

  /** As with {@code terraform state rm}, a resource stands for all of its instances. */
  private static Stream<String> withInstances(String address, Set<String> stored) {
    List<String> instances =
        stored.stream().filter(each -> Address.resource(each).equals(address)).toList();
    return instances.isEmpty() ? Stream.of(address) : instances.stream();
  }

  private abstract static class Edit extends AgentCommand.OnState {
    Edit(Invocation invocation) {
      super(invocation);
    }

    int edit(Printer printer, Instruction.Verb verb, List<String> typed, String message)
        throws InterruptedException {
      List<String> addresses;
      try (StateView state = new StateView(store())) {
        Map<String, Summary> records = state.summaries();
        addresses =
            typed.stream()
                .map(Address::normalize)
                .flatMap(
                    address ->
                        verb == Instruction.Verb.FORGET
                            ? withInstances(address, records.keySet())
                            : Stream.of(address))
                .distinct()
                .toList();
        addresses.forEach(address -> RecordEdits.find(records, address));
      }
      List<String> left = new ArrayList<>();
      for (String address : addresses) {
        if (!left.isEmpty() || !instruct(verb, address, "")) {
          left.add(address);
        }
      }
      if (!left.isEmpty()) {
        try (State state = lockState()) {
          left.forEach(address -> RecordEdits.make(state, verb, address, ""));
        }
      }
      addresses.forEach(
          address ->
              printer.print(
                  Printer.Tone.GOOD,
                  address + ": " + message,
                  (switch (verb) {
                        case FORGET -> Printer.event("forgotten");
                        case REPLACE -> Printer.event("tainted");
                        default -> Printer.event("untainted");
                      })
                      .put("address", address)));
      return 0;
    }
  }

  @Command(
      name = "forget",
      description = "Remove a resource from the state without destroying its object.")
  private static final class Forget extends Edit {
    @Parameters(
        arity = "1..*",
        paramLabel = "ADDRESS",
        description = "A resource, such as postgres_role.app.")
    private List<String> addresses;

    Forget(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return edit(
          printer,
          Instruction.Verb.FORGET,
          addresses,
          "forgotten. If it is still in the configuration, the next apply creates another.");
    }
  }

  @Command(
      name = "replace",
      description = "Mark an object to be replaced by the next apply or run.")
  private static final class Replace extends Edit {
    @Parameters(paramLabel = "ADDRESS", description = "A resource, such as postgres_role.app.")
    private String address;

    Replace(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return edit(
          printer,
          Instruction.Verb.REPLACE,
          List.of(address),
          "the next apply or run will replace it.");
    }
  }

  @Command(
      name = "untaint",
      description = "Keep a tainted object, which the next apply or run would otherwise replace.")
  private static final class Untaint extends Edit {
    @Parameters(paramLabel = "ADDRESS", description = "A resource, such as postgres_role.app.")
    private String address;

    Untaint(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      return edit(printer, Instruction.Verb.UNTAINT, List.of(address), "it is no longer tainted.");
    }
  }

  @Command(name = "check", description = "Tell the running agent to check resources for drift now.")
  private static final class Check extends AgentCommand.OnState {
    @Parameters(
        arity = "0..*",
        paramLabel = "ADDRESS",
        description = "A resource, such as postgres_role.app. Default: all.")
    private List<String> addresses = new ArrayList<>();

    Check(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      for (String address : addresses.isEmpty() ? List.of("") : addresses) {
        if (!instruct(Instruction.Verb.CHECK, Address.normalize(address), "")) {
          throw Failure.of(
              "Nothing checked",
              "No agent is running on " + store() + ". To look once, use plan or apply.");
        }
      }
      String message = "The agent is looking now. The status command says what it finds.";
      printer.notice(Printer.Tone.GOOD, message);
      return 0;
    }
  }

  @Command(name = "show", description = "Show one object as it is stored, without its secrets.")
  private static final class Show extends AgentCommand.OnState {
    @Parameters(paramLabel = "ADDRESS", description = "A resource, such as postgres_role.app.")
    private String typed;

    @Mixin private ProvidersOption providers;

    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      String address = Address.normalize(typed);
      try (StateView state = new StateView(store())) {
        ResourceRecord record = RecordEdits.find(state.records(), address);
        StoredObject object =
            record
                .current()
                .orElseThrow(
                    () -> Failure.of(address, "It has no object. The status command says why."));
        ResourceType type =
            StoredTypes.provider(providers.loadAny(invocation), address, record)
                .schema()
                .resource(record.type());
        if (object.version() != type.version()) {
          throw Failure.of(
              address,
              "It was stored by another version of its provider, whose secrets this one cannot"
                  + " tell. Apply first.");
        }
        Value attributes =
            masked(
                type.schema(),
                StateJson.decode(Json.parse(object.state()), type.schema()),
                record.policy().sensitive());
        printer.print(
            Printer.Tone.PLAIN,
            "# "
                + address
                + (object.tainted() ? " (tainted)" : "")
                + "\n"
                + Yaml.print(attributes).stripTrailing(),
            Printer.event("object")
                .put("address", address)
                .put("tainted", object.tainted())
                .put("attributes", attributes));
      }
      return 0;
    }

    private static Value masked(Schema schema, Value object, Set<String> sensitive) {
      Set<String> paths = new HashSet<>(sensitive);
      paths.addAll(SecretPaths.marked(schema, object, ""));
      return redacted(
          JsonValues.withoutNulls(
              SecretPaths.rewrite(paths, "", object, secret -> Value.of(Redactor.MASK))),
          SecretPaths.texts(paths, object));
    }

    private static Value redacted(Value value, Set<String> secrets) {
      return Documents.isText(value)
          ? Value.of(Redactor.redact(value.asString(), secrets))
          : JsonValues.each(value, part -> redacted(part, secrets));
    }
  }
}
