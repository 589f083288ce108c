---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    loam.dev/source: "vault_box"
  name: "boxes.vault.loam.dev"
spec:
  group: "vault.loam.dev"
  names:
    categories:
    - "loam"
    - "managed"
    - "vault"
    kind: "Box"
    listKind: "BoxList"
    plural: "boxes"
    singular: "box"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type=='Synced')].status"
      name: "Synced"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type=='Ready')].status"
      name: "Ready"
      type: "string"
    - jsonPath: ".status.atProvider.id"
      name: "Id"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type=='Synced')].message"
      name: "Message"
      priority: 1
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            description: "What is wanted."
            properties:
              approvalPolicy:
                description: "With Manual, each create, update and replacement waits\
                  \ in status.pendingChange for approval. Deletion does not. The default\
                  \ is Automatic."
                enum:
                - "Automatic"
                - "Manual"
                type: "string"
              exactNumbers:
                additionalProperties:
                  type: "string"
                description: "Values with numbers that Kubernetes cannot hold exactly,\
                  \ as JSON text by their path under forProvider."
                type: "object"
              forProvider:
                description: "The arguments, which are enforced on every poll."
                properties:
                  codeSecretRef:
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  data:
                    description: "An object, or its JSON text."
                    x-kubernetes-preserve-unknown-fields: true
                  name:
                    description: "Required. A change may need a replacement."
                    type: "string"
                  passwordSecretRef:
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  passwordVersion:
                    description: "Change this to send `password` again."
                    type: "integer"
                  sensitiveDataSecretRef:
                    description: "The secret keys as JSON text, which are merged into\
                      \ `data`."
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  size:
                    type: "integer"
                type: "object"
              initProvider:
                description: "Arguments that count only when the object is created."
                properties:
                  codeSecretRef:
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  data:
                    description: "An object, or its JSON text."
                    x-kubernetes-preserve-unknown-fields: true
                  name:
                    description: "Required. A change may need a replacement."
                    type: "string"
                  passwordSecretRef:
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  passwordVersion:
                    description: "Change this to send `password` again."
                    type: "integer"
                  sensitiveDataSecretRef:
                    description: "The secret keys as JSON text, which are merged into\
                      \ `data`."
                    properties:
                      key:
                        description: "The key that holds the value. For a map of strings,\
                          \ leave it out to take the whole Secret."
                        type: "string"
                      name:
                        description: "The Secret."
                        type: "string"
                    required:
                    - "name"
                    - "key"
                    type: "object"
                  size:
                    type: "integer"
                type: "object"
              managementPolicies:
                description: "What the controller may do. The default is everything;\
                  \ without Delete the external object is orphaned."
                items:
                  enum:
                  - "*"
                  - "Observe"
                  - "Create"
                  - "Update"
                  - "Delete"
                  - "LateInitialize"
                  maxLength: 16
                  type: "string"
                maxItems: 6
                type: "array"
              preventDestroy:
                description: "Refuse to delete or replace the external object."
                type: "boolean"
              providerConfigRef:
                description: "The provider's settings. The default is the ClusterProviderConfig\
                  \ named default."
                properties:
                  kind:
                    description: "Its kind."
                    enum:
                    - "ProviderConfig"
                    - "ClusterProviderConfig"
                    type: "string"
                  name:
                    description: "Its name."
                    type: "string"
                required:
                - "kind"
                - "name"
                type: "object"
              references:
                description: "Arguments that are taken from other objects."
                items:
                  properties:
                    from:
                      description: "Another object in this namespace, which must be\
                        \ Ready."
                      properties:
                        apiVersion:
                          description: "Its API version, if it belongs to another\
                            \ provider."
                          type: "string"
                        field:
                          description: "A path under its status.atProvider, such as\
                            \ id."
                          type: "string"
                        kind:
                          description: "Its kind."
                          type: "string"
                        name:
                          description: "Its name."
                          type: "string"
                      required:
                      - "kind"
                      - "name"
                      - "field"
                      type: "object"
                    to:
                      description: "A path under forProvider, such as rules[0].target."
                      maxLength: 256
                      type: "string"
                  required:
                  - "to"
                  - "from"
                  type: "object"
                maxItems: 128
                type: "array"
              replacementPolicy:
                description: "What to do when a change needs a new external object.\
                  \ The default is Never."
                enum:
                - "Never"
                - "DeleteFirst"
                - "CreateFirst"
                type: "string"
              writeConnectionSecretToRef:
                description: "The Secret in this namespace that gets the sensitive\
                  \ results."
                properties:
                  name:
                    description: "Its name."
                    type: "string"
                required:
                - "name"
                type: "object"
            type: "object"
            x-kubernetes-validations:
            - message: "spec.forProvider.name is required"
              rule: "(has(self.forProvider) && has(self.forProvider.name)) || (has(self.initProvider)\
                \ && has(self.initProvider.name)) || has(self.exactNumbers) || (has(self.references)\
                \ && self.references.exists(r, r.to.startsWith('name'))) || (has(self.managementPolicies)\
                \ && !self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']))"
          status:
            description: "What is observed."
            properties:
              atProvider:
                description: "The external object's arguments and results, without\
                  \ the sensitive ones."
                properties:
                  data:
                    description: "An object, or its JSON text."
                    x-kubernetes-preserve-unknown-fields: true
                  id:
                    type: "string"
                  name:
                    type: "string"
                  passwordVersion:
                    description: "Change this to send `password` again."
                    type: "number"
                  size:
                    type: "number"
                type: "object"
              conditions:
                description: "Ready says whether the external object is usable, and\
                  \ Synced whether the last pass worked."
                items:
                  properties:
                    lastTransitionTime:
                      format: "date-time"
                      type: "string"
                    message:
                      type: "string"
                    observedGeneration:
                      description: "The generation of the spec that this is about."
                      format: "int64"
                      type: "integer"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  required:
                  - "type"
                  - "status"
                  type: "object"
                type: "array"
                x-kubernetes-list-map-keys:
                - "type"
                x-kubernetes-list-type: "map"
              exactNumbers:
                additionalProperties:
                  type: "string"
                description: "Values with numbers that Kubernetes cannot hold exactly,\
                  \ as JSON text by their path under atProvider."
                type: "object"
              observedGeneration:
                description: "The generation of the spec that this is about."
                format: "int64"
                type: "integer"
              omitted:
                description: "The fields of atProvider that are too large to show."
                items:
                  type: "string"
                type: "array"
              pendingChange:
                description: "What waits for approval. Set the annotation loam.dev/approve\
                  \ to its token."
                properties:
                  action:
                    type: "string"
                  diff:
                    items:
                      type: "string"
                    type: "array"
                  token:
                    type: "string"
                type: "object"
            type: "object"
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    loam.dev/source: "vault"
  name: "providerconfigs.vault.loam.dev"
spec:
  group: "vault.loam.dev"
  names:
    categories:
    - "loam"
    kind: "ProviderConfig"
    listKind: "ProviderConfigList"
    plural: "providerconfigs"
    singular: "providerconfig"
  scope: "Namespaced"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Settings of provider vault."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            properties:
              settings:
                description: "The provider's settings."
                properties:
                  region:
                    description: "The default is \"main\"."
                    type: "string"
                type: "object"
            type: "object"
        type: "object"
    served: true
    storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    loam.dev/source: "vault"
  name: "clusterproviderconfigs.vault.loam.dev"
spec:
  group: "vault.loam.dev"
  names:
    categories:
    - "loam"
    kind: "ClusterProviderConfig"
    listKind: "ClusterProviderConfigList"
    plural: "clusterproviderconfigs"
    singular: "clusterproviderconfig"
  scope: "Cluster"
  versions:
  - name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Settings of provider vault."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            properties:
              allowedNamespaces:
                description: "The only namespaces whose objects may use this. If it\
                  \ is left out, all may."
                items:
                  type: "string"
                type: "array"
              settings:
                description: "The provider's settings."
                properties:
                  region:
                    description: "The default is \"main\"."
                    type: "string"
                type: "object"
            type: "object"
        type: "object"
    served: true
    storage: true
