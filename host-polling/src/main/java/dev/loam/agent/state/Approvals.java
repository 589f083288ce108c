package dev.loam.agent.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What people have approved, and what a state's tokens and its need for approval depend on. */
public final class Approvals {
  private final @Nullable StateView view;
  private final Writer writer;
  private final Map<String, String> facts;
  private volatile Map<String, StateView.Approval> approvals;

  Approvals(@Nullable StateView view, Writer writer) {
    this.view = view;
    this.writer = writer;
    facts = new ConcurrentHashMap<>(view == null ? Map.of() : view.facts());
    approvals = view == null ? Map.of() : view.approvals();
  }

  /** Takes in the key that a migration has given the file. */
  void migrated(StateView file) {
    facts.putAll(file.facts());
  }

  /** Returns the random key that this state's tokens are made with. */
  public String key() {
    return facts.computeIfAbsent("key", onlyForPlanning -> UUID.randomUUID().toString());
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
      writer.later(Database.Write.of("DELETE FROM facts WHERE name = 'restored'"));
    }
  }

  /**
   * Puts one approval for each of some addresses in the place of one that covers them all, so that
   * each lasts until its own resource has converged.
   */
  public synchronized void divide(String token, Map<String, String> tokensByAddress) {
    Map<String, StateView.Approval> divided = new HashMap<>(approvals);
    divided.remove(token);
    List<Database.Write> writes = new ArrayList<>();
    writes.add(Database.Write.of("DELETE FROM approvals WHERE token = ?", token));
    tokensByAddress.forEach(
        (address, own) -> {
          divided.put(own, new StateView.Approval(own, address, ""));
          writes.add(
              Database.Write.of(
                  "INSERT OR REPLACE INTO approvals VALUES (?, ?, '')", own, address));
        });
    writer.write(writes);
    approvals = divided;
  }

  /** Returns the approval of a token. */
  public Optional<StateView.Approval> of(String token) {
    return Optional.ofNullable(approvals.get(token));
  }

  /** Reads approvals again, and returns the addresses that have new ones. */
  public synchronized List<String> readNew() {
    Map<String, StateView.Approval> known = approvals;
    approvals = view == null ? known : view.approvals();
    return approvals.values().stream()
        .filter(approval -> !approval.equals(known.get(approval.token())))
        .map(StateView.Approval::address)
        .toList();
  }

  /** Drops a resource's approvals once it has converged, so that none outlives what it was for. */
  public void spend(String address) {
    if (approvals.values().stream().anyMatch(approval -> approval.address().equals(address))) {
      synchronized (this) {
        Map<String, StateView.Approval> left = new HashMap<>(approvals);
        left.values().removeIf(approval -> approval.address().equals(address));
        approvals = left;
        writer.write(
            address,
            "",
            true,
            List.of(Database.Write.of("DELETE FROM approvals WHERE address = ?", address)));
      }
    }
  }
}
