package dev.loam.k8s.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.api.model.SecretListBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void aListGoesOnPastAnEmptyPage() {
    KubernetesClient client = mock();
    MixedOperation<Secret, SecretList, Resource<Secret>> secrets = mock();
    when(client.secrets()).thenReturn(secrets);
    doReturn(secrets).when(secrets).inNamespace("home");
    doReturn(secrets).when(secrets).withLabelSelector("owner");
    Secret owner = new SecretBuilder().withType("found").build();
    doAnswer(
            call ->
                "more".equals(call.<ListOptions>getArgument(0).getContinue())
                    ? new SecretListBuilder()
                        .withItems(owner)
                        .withNewMetadata()
                        .endMetadata()
                        .build()
                    : new SecretListBuilder()
                        .withNewMetadata()
                        .withContinue("more")
                        .endMetadata()
                        .build())
        .when(secrets)
        .list(any(ListOptions.class));
    assertThat(Secrets.list(client, "home", "owner", 100)).containsExactly(owner);
  }
}
