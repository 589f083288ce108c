package dev.loam.k8s.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps objects as JSON text, which takes a third of the memory. It drops managedFields, which
 * nothing here reads.
 */
public class CompactStore<T extends HasMetadata> implements ItemStore<T> {
  private final Map<String, byte[]> texts = new ConcurrentHashMap<>();
  private final Class<T> type;
  private final KubernetesSerialization json;

  public CompactStore(Class<T> type, KubernetesClient client) {
    this.type = type;
    json = client.getKubernetesSerialization();
  }

  @Override
  public String getKey(T object) {
    return Cache.metaNamespaceKeyFunc(object);
  }

  @Override
  public @Nullable T put(String key, T object) {
    return read(store(key, object));
  }

  /** Does what {@link #put} does, and returns the earlier text. */
  public byte @Nullable [] store(String key, T object) {
    object.getMetadata().setManagedFields(List.of());
    return texts.put(key, json.asJson(object).getBytes(UTF_8));
  }

  @Override
  public @Nullable T remove(String key) {
    return read(texts.remove(key));
  }

  @Override
  public @Nullable T get(String key) {
    return read(texts.get(key));
  }

  @Override
  public Stream<String> keySet() {
    return texts.keySet().stream();
  }

  @Override
  public Stream<T> values() {
    return texts.values().stream().map(this::read);
  }

  @Override
  public int size() {
    return texts.size();
  }

  private @Nullable T read(byte @Nullable [] text) {
    return text == null ? null : json.unmarshal(new ByteArrayInputStream(text), type);
  }
}
