package dev.loam.reconciler.gate;

import dev.loam.reconciler.change.Breach;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known about one step beyond the step itself: all that the {@link Gate} goes by. */
public final class Evidence {
  /** The things that may be true of a step. */
  public enum Fact {
    /** The resource has {@code prevent_destroy}. */
    PROTECTED,
    /** The type's author or the user says that the object can be replaced without asking. */
    SAFE_TO_RECREATE,
    /** A person reads the plan before it is applied, and so asks for what it shows. */
    REVIEWED,
    /** The user wants to approve every change. */
    MANUAL_APPROVAL,
    /** The state comes from a backup, and nobody has approved a plan since. */
    STATE_RESTORED,
    /** The provider is older than the one that last managed the object. */
    OLDER_PROVIDER,
    /** The provider points at another system than the one that has the objects. */
    OTHER_TARGET,
    /** So many of the provider's objects are gone that this may be another system. */
    MANY_GONE,
    /** The object was imported, and has never matched its configuration. */
    NEVER_MATCHED,
    /** Another resource manages the object, or is about to import it. */
    OTHER_OWNER,
    /** The object that a replacement would create exists already. */
    NAME_TAKEN,
    /** Its replacement is made while the old object is still there. */
    CREATES_FIRST,
    /** The deposed object cannot be told from the current one. */
    MAY_BE_CURRENT,
    /** An earlier leader's call on this object may still be running. */
    STILL_RUNNING
  }

  /**
   * The particulars of a fact.
   *
   * @param text says it in a message
   * @param key is what an approval holds for. It may be secret, and is only ever digested.
   */
  public record Finding(String text, String key) {}

  private final Map<Fact, Finding> findings = new EnumMap<>(Fact.class);

  final Set<String> secrets = new HashSet<>();

  List<Breach> breaches = List.of();

  /** Notes the rules of the policy that the step does not pass. */
  public Evidence breaking(List<Breach> found) {
    breaches = found;
    return this;
  }

  /** Adds secrets that no value in an objection may show. */
  public Evidence hiding(Set<String> more) {
    secrets.addAll(more);
    return this;
  }

  public Evidence add(Fact fact, String text, String key) {
    findings.put(fact, new Finding(text, key));
    return this;
  }

  public Evidence addIf(boolean holds, Fact fact) {
    return holds ? add(fact, "", "") : this;
  }

  public boolean has(Fact fact) {
    return findings.containsKey(fact);
  }

  public Optional<Finding> get(Fact fact) {
    return Optional.ofNullable(findings.get(fact));
  }
}
