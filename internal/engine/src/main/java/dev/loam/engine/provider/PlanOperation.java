package dev.loam.engine.provider;

import dev.loam.api.None;
import dev.loam.api.Plan;
import dev.loam.api.PlanRule;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.Replacement;
import dev.loam.engine.plan.SemanticEquality;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans one resource: by the schema's rules first, and then by the author's. */
final class PlanOperation implements Plan<Object, Object, Object> {
  /** A rule has named an attribute that does not exist, or that is of the wrong kind. */
  static final class WrongName extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    WrongName(String message) {
      super(message);
    }
  }

  private final ManagedType type;
  private final Session session;
  private final Call call;
  private final Value prior;
  private final Value config;
  private final Value wanted;
  private final PrivateData stored;
  private final Map<String, String> privateState;

  private final Map<String, Value> adjusted = new HashMap<>();
  private final Set<String> replacing = new TreeSet<>();
  private final Map<String, String> destructive = new TreeMap<>();
  private Value planned;

  /** This is the plan if no argument has changed. */
  private Value carried;

  private PlanOperation(
      ManagedType type, Session session, Instance prior, Value config, Call call) {
    this.type = type;
    this.session = session;
    this.call = call;
    this.prior = prior.state();
    this.config = config;
    wanted = session.complete(type.schema(), config);
    // For a replacement Terraform passes the old object's private data, which the new one must not
    // get.
    stored = prior.exists() ? PrivateData.of(prior.privateData()) : PrivateData.EMPTY;
    privateState = new HashMap<>(stored.authors());
    planned = wanted;
    carried = wanted;
  }

  static PlannedChange plan(
      ManagedType type, Session session, Instance prior, Value config, Call call) {
    PlanOperation planning = new PlanOperation(type, session, prior, config, call);
    return session.guard(
        "plan " + type.name(),
        type.schema(),
        List.of(prior.state(), planning.wanted),
        call,
        () -> planning.plan(prior));
  }

  /**
   * Tries each rule on creates, updates and a destroy of an object with no values, and returns the
   * wrong names that it gives.
   */
  static Set<String> wrongNames(ManagedType type, Session offline) {
    Instance absent = type.description.absent();
    Value blank = type.schema().objectOf(Configs::absent);
    Value unknown = type.schema().objectOf(attribute -> Value.unknown(attribute.type()));
    Set<String> found = new LinkedHashSet<>();
    for (PlanRule<Object, Object, Object> rule : type.rules) {
      for (Instance prior : List.of(absent, absent.withState(blank))) {
        for (Value config :
            prior.exists() ? List.of(blank, unknown, absent.state()) : List.of(blank, unknown)) {
          try {
            offline.withAuthorsLoader(
                () -> {
                  rule.adjust(new PlanOperation(type, offline, prior, config, new Call()));
                  return None.NONE;
                });
          } catch (WrongName e) {
            found.add(e.getMessage());
          } catch (Exception | AssertionError ignored) {
            // A rule may well refuse an object with no values, or trip over one.
          }
        }
      }
    }
    return found;
  }

  private PlannedChange plan(Instance before) throws Exception {
    Schema schema = type.schema();
    carried = Planner.carry(schema, wanted, prior, stored.resettable());
    boolean changing =
        prior.isNull()
            || (!isDestroy() && !type.changedArguments(prior, carried).isEmpty())
            || stored.drift().isPresent();
    planned = changing ? Planner.change(schema, wanted, prior, stored.resettable()) : carried;
    if (stored.drift().isPresent() && !isDestroy()) {
      warn(
          Diagnostic.of(
              "This " + type.name() + " has drifted, and needs repair", stored.drift().get()));
      showRepair();
    }
    for (PlanRule<Object, Object, Object> rule : type.rules) {
      rule.adjust(this);
    }
    // Results go unknown last, so that a change which only a rule caused has the same effect as
    // any.
    if (!changing && adjusted.keySet().stream().anyMatch(this::changes)) {
      planned = Planner.change(schema, wanted, prior, stored.resettable());
      adjusted.forEach((name, value) -> planned = planned.with(name, value));
    }
    Instance instance = type.instance(planned, stored.withAuthors(privateState));
    if (prior.isNull() || isDestroy()) {
      return new PlannedChange(instance, List.of());
    }
    // Terraform wants a known identity in an update's plan, and accepts a new one from the apply.
    Instance update =
        instance.identity().isNull()
            ? new Instance(type.name(), planned, instance.privateData(), before.identity())
            : instance;
    List<AttributePath> replacedBy = replacedBy();
    return new PlannedChange(update, replacedBy, replacedBy.isEmpty() ? losses() : Map.of());
  }

  private Map<AttributePath, String> losses() {
    Map<AttributePath, String> losses = new LinkedHashMap<>();
    destructive.forEach(
        (attribute, loss) -> {
          if (changes(attribute)) {
            AttributePath path = AttributePath.of(attribute);
            losses.put(path, loss);
            warn(new Diagnostic("This update of " + type.name() + " loses data", loss, path));
          }
        });
    return losses;
  }

  /** Makes sure that a repair shows as a change, even if every result is stable. */
  private void showRepair() {
    if (changedResults().isEmpty()) {
      type.schema().attributes().stream()
          .filter(Attribute::isResult)
          .forEach(result -> recompute(result.name()));
    }
  }

  private List<AttributePath> replacedBy() {
    Set<AttributePath> paths = new LinkedHashSet<>();
    if (type.declared.is(Updatable.class)) {
      paths.addAll(Replacement.paths(type.schema(), prior, carried));
      replacing.stream().filter(this::changes).map(AttributePath::of).forEach(paths::add);
    } else {
      List<Attribute> changed = type.changedArguments(prior, carried);
      (changed.isEmpty() ? changedResults() : changed)
          .forEach(attribute -> paths.add(AttributePath.of(attribute.name())));
    }
    return List.copyOf(paths);
  }

  private List<Attribute> changedResults() {
    return type.schema().attributes().stream()
        .filter(attribute -> attribute.isResult() && changes(attribute.name()))
        .toList();
  }

  @Override
  public Optional<State<Object, Object>> prior() {
    return prior.isNull() ? Optional.empty() : Optional.of(type.models.state(prior));
  }

  @Override
  public Optional<Object> spec() {
    return isDestroy() || !wanted.isWhollyKnown()
        ? Optional.empty()
        : Optional.of(type.models.spec(planned));
  }

  @Override
  public Value planned(String attribute) {
    return planned.get(attribute(attribute).name());
  }

  @Override
  public Value planned(String attribute, String place) {
    return Documents.at(planned.get(document(attribute)), place);
  }

  @Override
  public void replaceOn(String document, String place) {
    Value after = Documents.mergedAt(planned, document(document), place);
    if (!after.isWhollyKnown() || !after.equals(Documents.mergedAt(prior, document, place))) {
      Stream.of(document, Documents.SECRET_PREFIX + document)
          .filter(
              name ->
                  !Documents.at(planned.get(name), place)
                      .equals(Documents.at(prior.get(name), place)))
          .forEach(replacing::add);
    }
  }

  private String document(String name) {
    if (!Documents.isDocument(attribute(name))) {
      throw new WrongName("a plan rule names a place in " + name + ", which is not a Document");
    }
    return name;
  }

  @Override
  public boolean changes(String attribute) {
    return !SemanticEquality.same(attribute(attribute), planned(attribute), prior.get(attribute));
  }

  @Override
  public boolean isDestroy() {
    return wanted.isNull();
  }

  @Override
  public boolean isReplacement() {
    return !prior.isNull() && !isDestroy() && !replacedBy().isEmpty();
  }

  @Override
  public Map<String, String> privateState() {
    return privateState;
  }

  @Override
  public Value configured(String attribute) {
    return config.get(attribute(attribute).name());
  }

  @Override
  public Optional<Object> client() throws Exception {
    if (!type.declared.needsClient()) {
      return Optional.of(None.NONE);
    }
    return session.settingsKnown() ? Optional.of(session.client()) : Optional.empty();
  }

  @Override
  public void warn(String message) {
    warn(DiagnosticText.headed(redact(message)));
  }

  @Override
  public void warn(Diagnostic warning) {
    session.warn(warning, type.schema(), List.of(wanted, prior), call);
  }

  @Override
  public void destructiveOn(String attribute, String loss) {
    destructive.put(attribute(attribute).name(), redact(loss));
  }

  private String redact(String message) {
    try (Redactor redactor = session.redactor(call, Sensitivity.secrets(type.schema(), wanted))) {
      redactor.addAll(Sensitivity.secrets(type.schema(), prior));
      return redactor.redact(message);
    }
  }

  @Override
  public void replaceOn(String attribute) {
    replacing.add(attribute(attribute).name());
  }

  @Override
  public void set(String result, Value value) {
    Attribute attribute = attribute(result);
    if (!attribute.isResult() && attribute.serverDefault().isEmpty()) {
      throw new WrongName("a plan rule can set only results, and " + result + " is an argument");
    }
    boolean isOpen =
        attribute.isResult() || (config.get(result).isNull() && planned.get(result).isUnknown());
    if (!isDestroy() && isOpen) {
      Value converted = Conversion.GIVEN.convert(value, attribute.type(), AttributePath.of(result));
      adjusted.put(result, converted);
      planned = planned.with(result, converted);
    }
  }

  @Override
  public void recompute(String result) {
    set(result, Value.unknown(Type.DYNAMIC));
  }

  private Attribute attribute(String name) {
    return type.schema()
        .attribute(name)
        .orElseThrow(
            () ->
                new WrongName(
                    "a plan rule names "
                        + name
                        + ", which is not an attribute."
                        + Suggestion.among(type.schema().type().attributes().keySet(), name)));
  }
}
