package dev.loam.engine.provider;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.plan.Results;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The read that follows a write. It fills in server defaults, and reports what the API stored
 * differently once the type's grace period has ruled out a stale read.
 */
final class ReadBack {
  private static final Logger LOG = LoggerFactory.getLogger(ReadBack.class);
  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));

  private final ManagedType type;
  private final Session session;
  private final ApplyRequest request;
  private final Call call;
  private final Schema schema;

  ReadBack(ManagedType type, Session session, ApplyRequest request, Call call) {
    this.type = type;
    this.session = session;
    this.request = request;
    this.call = call;
    schema = type.schema();
  }

  Applied after(Instance written, Value prior) {
    Instant deadline = Instant.now().plus(type.description.visibleWithin());
    try {
      request.checkpoints().reached(written, true);
      Call quiet = call.aside().hiding(Sensitivity.secrets(schema, request.config()));
      for (int reads = 1; ; reads++) {
        Optional<Instance> observed = ReadOperations.read(type, session, written, quiet);
        Applied applied =
            observed.map(seen -> compare(prior, written, seen)).orElse(Applied.done(written));
        // A host that comes back waits for a new object by itself. Terraform would forget it.
        boolean stale =
            observed
                .map(seen -> !differing(applied.instance().state(), seen.state()).isEmpty())
                .orElse(call.retries());
        if (!stale || !Instant.now().isBefore(deadline)) {
          return applied;
        }
        if (call.cancellation().await(PAUSES.after(reads))) {
          break;
        }
      }
    } catch (Failure | InterruptedException e) {
      LOG.info("Cannot read {} back after writing it: {}", type.name(), e.getMessage());
    }
    // The change itself worked, and must not be taken for half made. The host reads again later.
    return Applied.done(written);
  }

  private Applied compare(Value prior, Instance written, Instance observed) {
    Value seen = observed.state();
    Value state = Results.fillServerDefaults(schema, written.state(), seen);
    List<Diagnostic> unsettled =
        differing(state, seen).stream()
            .map(attribute -> unsettled(attribute, prior, seen.get(attribute.name())))
            .toList();
    return new Applied(
        type.instance(
            state,
            PrivateData.of(written.privateData())
                .withAuthors(PrivateData.of(observed.privateData()).authors())),
        Optional.empty(),
        unsettled,
        true);
  }

  private List<Attribute> differing(Value written, Value seen) {
    return type.changedArguments(written, seen).stream()
        .filter(
            attribute ->
                attribute.serverDefault().isEmpty()
                    || !request.config().get(attribute.name()).isNull())
        .toList();
  }

  private Diagnostic unsettled(Attribute attribute, Value prior, Value seen) {
    if (!prior.isNull() && SemanticEquality.same(attribute, seen, prior.get(attribute.name()))) {
      return new Diagnostic(
          "The update did not take effect",
          attribute.name()
              + " was accepted, but still reads back as it was before, so every plan would change"
              + " it. The API may add to it, or may not let it change this way.",
          AttributePath.of(attribute.name()));
    }
    String text = seen.toString();
    boolean showable =
        !Sensitivity.holdsSecret(attribute) && call.secrets().isEmpty() && text.length() <= 200;
    try (Redactor redactor =
        session.redactor(call, Sensitivity.secrets(schema, request.config()))) {
      return new Diagnostic(
          "The API stored a different value",
          attribute.name()
              + " was accepted, but reads back as "
              + (showable ? redactor.redact(text) : "something else")
              + ", so every plan would change it. Write it as the API stores it, or have the"
              + " provider declare the two equivalent.",
          AttributePath.of(attribute.name()));
    }
  }
}
