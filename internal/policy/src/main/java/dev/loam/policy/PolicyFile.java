package dev.loam.policy;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.schedule.Reloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The policy of a host that keeps running. It follows its file, and keeps the last good rules while
 * that is broken.
 */
public final class PolicyFile implements Rules {
  private final Path file;
  private final Collection<ProviderSource> providers;
  private final Reloader reloader;
  private volatile RuleSet rules;
  private volatile Optional<String> refusal = Optional.empty();

  /**
   * Reads a policy file.
   *
   * @throws Failure with the line and the cause of each mistake
   */
  public PolicyFile(Path file, Collection<ProviderSource> providers, InstantSource clock) {
    this.file = file;
    this.providers = providers;
    reloader = new Reloader(this::fingerprint, clock);
    rules = RuleSet.read(file).checkedAgainst(providers);
  }

  private Object fingerprint() {
    try {
      return Files.readAttributes(file, "size,lastModifiedTime,fileKey");
    } catch (IOException e) {
      return e.toString();
    }
  }

  /**
   * Reads the file again if it has changed, and returns whether it has new rules. It is called
   * several times a second.
   */
  public boolean reload(Consumer<String> notice, Consumer<String> warning) {
    if (!reloader.isDue()) {
      return false;
    }
    try {
      rules = RuleSet.read(file).checkedAgainst(providers);
      refusal = Optional.empty();
      notice.accept("Reloaded the policy.");
      return true;
    } catch (Failure e) {
      refusal = Optional.of("The last good policy stays in force. " + e.getMessage());
      if (reloader.refused(e.getMessage())) {
        refusal.ifPresent(warning);
      }
      return false;
    }
  }

  /** Returns why the file is not in force as it is now. */
  public Optional<String> refusal() {
    return refusal;
  }

  @Override
  public boolean cover(String type) {
    return rules.cover(type);
  }

  @Override
  public List<Breach> judge(Subject subject) {
    return rules.judge(subject);
  }
}
