package dev.loam.agent.state;

import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.reconciler.change.PlanOutline;
import dev.loam.reconciler.change.ResourcePlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people have approved, and what a state's tokens and its need for approval depend on. An
 * approval is used once: it then stands for the steps that it showed, until the last has been made.
 */
public final class Approvals {
  private record Steps(String token, PlanOutline outline) {}

  private final @Nullable StateView view;
  private final Journal journal;
  private final Map<String, String> facts;
  private final Map<String, Steps> steps = new ConcurrentHashMap<>();

  /** The token that was last used at each address. */
  private final Map<String, String> lastUsed = new ConcurrentHashMap<>();

  /** The addresses that have steps left, by token. */
  private final Map<String, Set<String>> inUse = new ConcurrentHashMap<>();

  private final String keyForPlanning = UUID.randomUUID().toString();
  private volatile Map<String, Approval> approvals;

  Approvals(@Nullable StateView view, Journal journal) {
    this.view = view;
    this.journal = journal;
    facts = new ConcurrentHashMap<>(view == null ? Map.of() : view.facts());
    approvals = view == null ? Map.of() : view.approvals();
    if (view != null) {
      view.database.read(
          Table.APPROVED_STEPS,
          row -> {
            String address = StateView.text(row, "address");
            lastUsed.put(address, StateView.text(row, "token"));
            if (!StateView.text(row, "steps").isEmpty()) {
              add(
                  address,
                  new Steps(
                      StateView.text(row, "token"),
                      PlanOutline.parse(StateView.text(row, "steps"))));
            }
          });
    }
  }

  /** Takes in the key that a migration has given the file. */
  void migrated(StateView file) {
    facts.putAll(file.facts());
  }

  /** Returns the random key that this state's tokens are made with. */
  public String key() {
    return facts.getOrDefault("key", keyForPlanning);
  }

  /**
   * Returns whether an agent would make the same tokens, which it cannot until the state has a key.
   */
  public boolean hasKey() {
    return facts.containsKey("key");
  }

  /**
   * Returns whether the state comes from a backup, and has not been {@linkplain #confirm
   * confirmed}.
   */
  public boolean isRestored() {
    return facts.containsKey("restored");
  }

  /** Notes that the state is current: nothing differs from it, or a person has approved that. */
  public void confirm() {
    if (facts.remove("restored") != null) {
      journal.later(Write.delete(Table.FACTS, "restored"));
    }
  }

  /** Returns whether the last agent to run had manual approval. */
  public boolean isManual() {
    return facts.containsKey("manual");
  }

  /** Notes whether edits need approval, for the agents that come after this one. */
  public void setManual(boolean manual) {
    if (manual != isManual()) {
      journal.write(
          List.of(
              manual ? Write.put(Table.FACTS, "manual", "") : Write.delete(Table.FACTS, "manual"),
              AuditEntry.write("", "approval is now " + (manual ? "manual" : "automatic"))));
      facts.compute("manual", (name, was) -> manual ? "" : null);
    }
  }

  /** Returns the approval of a token, unless it has been used. */
  public Optional<Approval> of(String token) {
    return Optional.ofNullable(approvals.get(token)).filter(any -> !inUse.containsKey(token));
  }

  /**
   * Uses an approval for some plans, by address. Each stays approved until its resource has
   * converged.
   */
  public synchronized void use(String token, Map<String, ResourcePlan> plans) {
    Map<String, Steps> added = new HashMap<>();
    plans.forEach(
        (address, plan) -> added.put(address, new Steps(token, PlanOutline.of(plan, key()))));
    List<String> ended = endingWith(plans.keySet());
    List<Write> writes = new ArrayList<>();
    ended.forEach(other -> writes.add(Write.delete(Table.APPROVALS, other)));
    added.forEach(
        (address, own) ->
            writes.add(Write.put(Table.APPROVED_STEPS, address, token, own.outline().print())));
    journal.write(writes);
    forget(plans.keySet(), ended);
    added.forEach(this::add);
  }

  /** Returns whether an approval that is in use has shown all of a plan. */
  public boolean cover(String address, ResourcePlan plan) {
    Steps approved = steps.get(address);
    return approved != null
        && approvals.containsKey(approved.token())
        && approved.outline().covers(plan, key());
  }

  /** Returns who has approved the steps at an address, or an empty name. */
  public String approver(String address) {
    return Optional.ofNullable(steps.get(address))
        .map(own -> approvals.get(own.token()))
        .map(Approval::who)
        .orElse("");
  }

  /** What has happened to approvals since they were last read. */
  public record News(List<Approval> given, List<String> noLongerApproved) {}

  /** Reads the approvals again, and drops those that have expired or been withdrawn. */
  public synchronized News refresh() {
    Map<String, Approval> known = approvals;
    List<Write> writes = new ArrayList<>();
    Map<String, Approval> latest =
        view == null
            ? known
            : view.approvals(
                expired -> {
                  writes.add(Write.delete(Table.APPROVALS, expired.token()));
                  writes.add(
                      AuditEntry.write(
                          expired.address(), "the approval " + expired.token() + " has expired"));
                });
    List<String> lapsed =
        inUse.entrySet().stream()
            .filter(each -> !latest.containsKey(each.getKey()))
            .flatMap(each -> each.getValue().stream())
            .toList();
    lapsed.forEach(address -> writes.add(ended(address)));
    if (!writes.isEmpty()) {
      journal.write(writes);
    }
    forget(lapsed, List.of());
    approvals = latest;
    return new News(
        latest.values().stream().filter(each -> !each.equals(known.get(each.token()))).toList(),
        lapsed);
  }

  /** Drops a resource's approvals once it has converged, so that none outlives what it was for. */
  public void spend(String address) {
    if (steps.containsKey(address) || unusedAt(address).findAny().isPresent()) {
      synchronized (this) {
        List<String> ended =
            Stream.concat(endingWith(Set.of(address)).stream(), unusedAt(address)).toList();
        forget(List.of(address), ended);
        journal.keep(
            Stream.concat(
                    Stream.of(ended(address)),
                    ended.stream().map(token -> Write.delete(Table.APPROVALS, token)))
                .toList(),
            Optional.empty());
      }
    }
  }

  private Write ended(String address) {
    return Write.put(Table.APPROVED_STEPS, address, lastUsedFor(address), "");
  }

  /**
   * Returns the token that was last used at an address, or an empty one. An edit's token depends on
   * it, so an approval that was left over cannot make the same change again after a rollback.
   */
  public String lastUsedFor(String address) {
    return lastUsed.getOrDefault(address, "");
  }

  private Stream<String> unusedAt(String address) {
    return approvals.values().stream()
        .filter(each -> each.address().equals(address) && !inUse.containsKey(each.token()))
        .map(Approval::token);
  }

  /** Returns the tokens that have steps only at some addresses. */
  private List<String> endingWith(Set<String> addresses) {
    return inUse.entrySet().stream()
        .filter(each -> addresses.containsAll(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void add(String address, Steps own) {
    steps.put(address, own);
    lastUsed.put(address, own.token());
    inUse.computeIfAbsent(own.token(), any -> new LinkedHashSet<>()).add(address);
  }

  private void forget(Collection<String> addresses, List<String> tokens) {
    if (!tokens.isEmpty()) {
      Map<String, Approval> left = new HashMap<>(approvals);
      tokens.forEach(left::remove);
      approvals = left;
    }
    for (String address : addresses) {
      Steps own = steps.remove(address);
      if (own != null) {
        inUse.computeIfPresent(
            own.token(), (token, left) -> left.remove(address) && left.isEmpty() ? null : left);
      }
    }
  }
}
