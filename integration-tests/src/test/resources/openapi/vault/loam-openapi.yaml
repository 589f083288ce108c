document: openapi.json
name: vault
package: com.acme.vault
envelope: data
send: changes
resources:
  acl: /sys/policies/acl/{name}
  approle_role: /auth/approle/role/{role_name}
  token_role: /auth/token/roles/{role_name}
  user: /auth/userpass/users/{username}
  entity: /identity/entity/name/{name}
  group: /identity/group/name/{name}
  oidc_scope: /identity/oidc/scope/{name}
  oidc_key: /identity/oidc/key/{name}
  oidc_assignment: /identity/oidc/assignment/{name}
  rate_limit: /sys/quotas/rate-limit/{name}
  pki_role:
    path: /pki/roles/{name}
    update_type: application/merge-patch+json
tests:
  acl: {create: {policy: "# one"}, update: {policy: "# two"}}
  approle_role: {update: {secret_id_num_uses: 3}}
  group: {update: {policies: [default]}}
  oidc_key: {update: {algorithm: ES256}}
  user: {create: {password: one}}
  rate_limit: {create: {rate: 100000}, update: {rate: 200000}}
