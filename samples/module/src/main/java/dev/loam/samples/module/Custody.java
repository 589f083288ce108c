package dev.loam.samples.module;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.schema.Value;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Looks after a module's state for one operation.
 *
 * <p>Without a backend the state is in the resource's private state, so the host stores it. A copy
 * stays on disk, and wins when it is newer, as after a crash. With a backend, only the state's
 * lineage is stored, so that an empty or a different backend is noticed before everything is made
 * again.
 */
final class Custody {
  /** Where the program leaves a state that it could not write to the backend. */
  static final String UNSAVED = "errored.tfstate";

  private static final String STATE = "tfstate";
  private static final String LINEAGE = "lineage";

  private final Cli cli;
  private final Map<String, String> stored;
  private final Path file;
  final boolean kept;

  /** Initialises the module, and checks that it will see the state that it last left. */
  Custody(Cli cli, Context context) throws IOException, InterruptedException {
    this.cli = cli;
    stored = context.privateState();
    file = cli.home.resolve("terraform.tfstate");
    Value backend = cli.init();
    Value path = backend.get("config").get("path");
    // A local backend inside the workspace's own directory would not outlive this machine.
    kept =
        backend.isNull()
            || (backend.get("type").equals(Value.of("local"))
                && cli.directory
                    .resolve(path.isPresent() ? path.asString() : "")
                    .startsWith(cli.home));
    if (kept) {
      restore();
    }
    if (stored.containsKey(LINEAGE) && (kept || !stored.get(LINEAGE).equals(current().lineage()))) {
      throw new RejectedException(
          "The module's backend does not have the state that it had before, so every object would"
              + " be created again. Change the backend back, or copy the state to the new one with"
              + " terraform state push.");
    }
    if (Files.exists(cli.directory.resolve(UNSAVED))) {
      throw new RejectedException(
          "The last state could not be saved to the backend, and is in "
              + cli.directory.resolve(UNSAVED)
              + ". Upload it with terraform state push, and then remove the file.");
    }
    Path own = cli.directory.resolve("terraform.tfstate");
    if (kept
        && Files.exists(own)
        && Snapshot.parse(Files.readString(own)).map(Snapshot::hasResources).orElse(true)) {
      throw new RejectedException(
              "Another run has left "
                  + own
                  + ", whose objects would be created again. To take them over, give the module a"
                  + " local backend with that path, and set adopt_state.")
          .at("directory");
    }
  }

  private void restore() throws IOException {
    Snapshot saved = Snapshot.parse(stored.getOrDefault(STATE, "")).orElseThrow();
    if (saved.serial() > onDisk().orElseThrow(this::damaged).serial()) {
      Files.writeString(file, saved.text());
    }
  }

  /** Returns the options that point a command at the state. */
  List<String> options() {
    return kept ? List.of("-state=" + file) : List.of();
  }

  /** Returns whether the module has gained a backend, which does not have its state yet. */
  boolean isMoving() {
    return !kept && stored.containsKey(STATE);
  }

  /**
   * Hands the state to a backend that the module has gained. The program refuses if that holds
   * another.
   */
  void handOver() throws IOException, InterruptedException {
    if (isMoving()) {
      restore();
      Snapshot ours = onDisk().orElseThrow(this::damaged);
      Snapshot theirs = current();
      // An earlier try may have got this far.
      if (!theirs.lineage().equals(ours.lineage()) || theirs.serial() < ours.serial()) {
        cli.run("state", "push", file.toString());
      }
      stored.remove(STATE);
      record();
      Files.delete(file);
    }
  }

  Snapshot current() throws IOException, InterruptedException {
    Snapshot state =
        (kept ? onDisk() : Snapshot.parse(cli.run("state", "pull"))).orElseThrow(this::damaged);
    // Only the program can open a state that OpenTofu has encrypted.
    return state.isEncrypted()
        ? new Snapshot(
            state.text(),
            state
                .json()
                .with("outputs", Snapshot.read(cli.run(List.of("output", "-json"), options()))))
        : state;
  }

  /** Takes some addresses out of the state, and leaves their objects as they are. */
  void forget(List<String> addresses) throws InterruptedException {
    if (!addresses.isEmpty() && (!kept || Files.exists(file))) {
      for (String address :
          cli.run(List.of("state", "list"), options())
              .lines()
              .filter(addresses::contains)
              .toList()) {
        cli.run(List.of("state", "rm"), options(), address);
      }
    }
  }

  /** Notes the state in the private state, for the host to store with the result. */
  Snapshot record() throws IOException, InterruptedException {
    Snapshot now = current();
    if (kept) {
      keep();
    } else if (now.hasResources()) {
      stored.put(LINEAGE, now.lineage());
    } else {
      stored.remove(LINEAGE);
    }
    return now;
  }

  /**
   * Copies a whole state from disk to the private state, even while the program runs, and returns
   * whether that was news.
   */
  synchronized boolean keep() throws IOException {
    return kept
        && onDisk()
            .filter(state -> state.serial() >= 0)
            .map(state -> !state.text().equals(stored.put(STATE, state.text())))
            .orElse(false);
  }

  private Optional<Snapshot> onDisk() throws IOException {
    if (Files.notExists(file)) {
      return Snapshot.parse("");
    }
    // A stream cannot be interrupted as a channel can, and this must work after a cancellation.
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Snapshot.parse(new String(in.readAllBytes(), UTF_8));
    }
  }

  private ProviderException damaged() {
    return new ProviderException(
        kept
            ? file + " is damaged. Remove it to go on from the stored copy."
            : "The backend's state is not JSON.");
  }
}
