package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.record.LateOutcome;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One process of a simulated host. Its store is shared, and guarded by compare-and-swap as the
 * controller's is, since a leader that is only frozen goes on later.
 */
final class Leader {
  private final Faults faults;
  private final Cloud cloud;
  private final List<Entry> entries;
  private final ProviderPool pool;

  Leader(Faults faults, Cloud cloud, List<Entry> entries) {
    this.faults = faults;
    this.cloud = cloud;
    this.entries = entries;
    pool =
        new ProviderPool(
            faults.forNewProcess(),
            () -> new UUID(faults.random.nextLong(), faults.random.nextLong()));
  }

  /** Runs one pass over a resource. */
  void pass(Entry entry, String endpoint, Consumer<Reconciler> work) {
    cloud.caller = entry;
    Call call = new Call();
    try (ConfiguredProvider provider =
        pool.acquire(
            "sim", cloud, Value.object(Map.of("endpoint", Value.of(endpoint))), Map.of(), call)) {
      work.accept(new Reconciler(provider, entry.type, new Slot(entry), new Host(entry), call));
    }
  }

  private final class Slot implements RecordStore {
    private final Entry entry;
    private long version;
    private ResourceRecord base;
    private boolean claimed;

    Slot(Entry entry) {
      this.entry = entry;
      version = entry.recordVersion;
      base = entry.record;
    }

    @Override
    public Optional<ResourceRecord> load() {
      return Optional.ofNullable(base);
    }

    @Override
    public void claim(ResourceRecord record, String event) {
      faults.point("before a claim");
      if (faults.strikes()) {
        throw Failure.of("The store is down", "");
      }
      checkNotOvertaken(false);
      entry.claimedBy = Leader.this;
      entry.claimedAt = faults.instant();
      claimed = true;
      write(record, event);
    }

    @Override
    public void save(ResourceRecord record, String event) {
      faults.point("before a save");
      checkNotOvertaken(
          claimed
              && new LateOutcome(load(), record)
                      .fate(Optional.ofNullable(entry.record), entry.claimedBy != Leader.this)
                  == LateOutcome.Fate.RECORD);
      write(record, event);
    }

    @Override
    public void delete(String event) {
      faults.point("before a delete of the record");
      checkNotOvertaken(false);
      write(null, event);
    }

    private void checkNotOvertaken(boolean regardless) {
      if (version != entry.recordVersion && !regardless) {
        throw Failure.of("Overtaken", "");
      }
    }

    private void write(ResourceRecord record, String event) {
      base = record == null ? null : RecordJson.parse(RecordJson.print(record), entry.address);
      Referee.require(
          Objects.equals(base, record),
          "stored a record that reads back differently",
          entry.address);
      Referee.require(
          !event.startsWith("deleting") || event.contains("caused by") || event.endsWith("too"),
          "gave no cause",
          event);
      entry.record = base;
      version = ++entry.recordVersion;
      faults.trace.add("  stores: " + event);
      faults.point("after a write");
    }
  }

  private final class Host implements ReconcileHost {
    private final Entry entry;

    Host(Entry entry) {
      this.entry = entry;
    }

    @Override
    public boolean isApproved(String token) {
      return entry.approvals.contains(token);
    }

    @Override
    public List<ResourceRecord> records(String provider) {
      return entries.stream().flatMap(each -> Stream.ofNullable(each.record)).toList();
    }

    @Override
    public List<Owner> owners(ConfiguredProvider provider, String key) {
      ResourceType type = cloud.schema().resource(entry.type);
      return entries.stream()
          .filter(each -> each != entry && each.record != null && each.type.equals(entry.type))
          .filter(each -> ObjectIds.keys(type, each.record).contains(key))
          .map(each -> new Owner(each.address, each.record.original().isPresent(), false))
          .toList();
    }

    @Override
    public List<PendingImport> pendingImports(ConfiguredProvider provider) {
      return List.of();
    }

    @Override
    public String howToRelease() {
      return "";
    }

    @Override
    public Decision decide(ResourcePlan plan, Supplier<String> token) {
      return !plan.objections().isEmpty() && isApproved(token.get())
          ? Decision.APPROVED
          : Decision.GO_AHEAD;
    }

    @Override
    public String lastClaim() {
      return String.valueOf(entry.claimedAt);
    }

    @Override
    public boolean mayStillBeRunning(Duration timeout) {
      return entry.claimedBy != Leader.this
          && faults.instant().isBefore(entry.claimedAt.plus(timeout));
    }
  }
}
