package dev.loam.testing;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.EphemeralResult;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a host and the provider, and remembers what hosts show in different ways or not at
 * all: warnings, private state and ephemeral results.
 */
final class Recorder {
  private final Set<String> warnings = new CopyOnWriteArraySet<>();
  private final Map<Key, Instance> instances = new ConcurrentHashMap<>();
  private volatile Consumer<Value> onOpen = result -> {};

  private record Key(String type, Value state) {}

  ProviderSource around(ProviderSource provider) {
    return proxy(ProviderSource.class, provider);
  }

  void warn(Diagnostic warning) {
    warnings.add(warning.toString());
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void forgetWarnings() {
    warnings.clear();
  }

  /** Returns a state with the private data that the provider last gave with it. */
  Instance instance(ResourceType type, Value state) {
    return instances.getOrDefault(
        new Key(type.name(), state),
        new Instance(type.name(), state, Bytes.EMPTY, type.absent().identity()));
  }

  /**
   * Runs a host that opens an ephemeral resource, and gives {@code listener} the result first. What
   * the listener throws is kept until the host has closed the resource.
   */
  void whileOpen(Runnable host, Consumer<Value> listener) {
    AtomicReference<@Nullable Runnable> outcome = new AtomicReference<>();
    onOpen =
        result -> {
          onOpen = renewed -> {};
          try {
            listener.accept(result);
            outcome.set(() -> {});
          } catch (RuntimeException | Error e) {
            outcome.set(
                () -> {
                  throw e;
                });
          }
        };
    try {
      host.run();
    } finally {
      onOpen = result -> {};
    }
    requireNonNull(outcome.get(), "the host opened nothing").run();
  }

  private <T> T proxy(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return answered(method.invoke(target, arguments), target, proxy);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              } finally {
                for (Object argument : arguments == null ? new Object[0] : arguments) {
                  if (argument instanceof Call call && !call.isAside()) {
                    call.warnings().forEach(this::warn);
                  }
                }
              }
            }));
  }

  private @Nullable Object answered(@Nullable Object answer, Object target, Object proxy) {
    if (answer instanceof Lifecycle lifecycle) {
      return proxy(Lifecycle.class, lifecycle);
    } else if (answer instanceof EphemeralResult opened) {
      onOpen.accept(opened.result());
    } else if (answer instanceof Applied applied) {
      remember(applied.instance());
    } else if (answer instanceof Optional<?> read && read.orElse(null) instanceof Instance found) {
      remember(found);
    }
    return target.equals(answer) ? proxy : answer;
  }

  private void remember(Instance instance) {
    instances.put(new Key(instance.type(), instance.state()), instance);
  }
}
