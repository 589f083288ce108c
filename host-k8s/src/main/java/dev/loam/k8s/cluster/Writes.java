package dev.loam.k8s.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Sends the writes that every object needs, and asks for only the metadata back. The client's own
 * methods copy the object and parse the whole answer, which took a fifth of the controller's time.
 */
public final class Writes {
  private Writes() {}

  /**
   * Returns the metadata as it is after the write.
   *
   * @param format the subtype of the body's media type
   */
  public static ObjectMeta send(
      KubernetesClient client, String method, String path, String format, String body) {
    HttpClient http = client.getHttpClient();
    HttpResponse<String> answer;
    try {
      answer =
          http.sendAsync(
                  http.newHttpRequestBuilder()
                      .uri(client.getMasterUrl() + path)
                      .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                      .header(
                          "Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
                      .method(method, "application/" + format, body)
                      .build(),
                  String.class)
              .join();
    } catch (CompletionException e) {
      throw new KubernetesClientException("no answer", e.getCause());
    }
    KubernetesSerialization json = client.getKubernetesSerialization();
    boolean isJson =
        Objects.toString(answer.header("Content-Type"), "").startsWith("application/json");
    if (answer.isSuccessful() && isJson) {
      return json.unmarshal(answer.body(), GenericKubernetesResource.class).getMetadata();
    }
    throw new KubernetesClientException(
        (isJson
                ? new StatusBuilder(json.unmarshal(answer.body(), Status.class))
                : new StatusBuilder().withMessage("HTTP " + answer.code()))
            .withCode(answer.code())
            .build());
  }
}
