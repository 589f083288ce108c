package dev.loam.k8s.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | null
          false | {"conditions": null, "storedVersions": ["v1alpha1"]}
          false | {"conditions": [{"type": "NamesAccepted", "status": "True"}]}
          false | {"conditions": [{"type": "Established", "status": "False"}]}
          true  | {"conditions": [{"type": "Established", "status": "True"}]}
          """)
  void aCrdIsEstablishedOnlyOnceItsConditionSaysSo(boolean established, String status) {
    CustomResourceDefinition crd =
        new KubernetesSerialization()
            .unmarshal(
                """
                {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "status": %s}
                """
                    .formatted(status),
                CustomResourceDefinition.class);
    assertThat(Installation.isEstablished(crd)).isEqualTo(established);
  }
}
