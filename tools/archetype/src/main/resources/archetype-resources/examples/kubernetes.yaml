apiVersion: ${providerName}.loam.dev/v1alpha1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  settings: {directory: notes}
---
apiVersion: ${providerName}.loam.dev/v1alpha1
kind: Note
metadata: {name: hello}
spec:
  forProvider: {name: hello, text: Hello from Java}
