document: api/openapi.json
name: platform
package: dev.loam.samples.platform
resources:
  alert: /api/alerts/{id}
  flag: /api/flags/{key}
  member: /api/teams/{teamId}/members/{username}
  project: /api/teams/{teamId}/projects/{projectId}
  settings: /api/settings
  team:
    path: /api/teams/{id}
    class: dev.loam.samples.platform.Teams
  token: /api/tokens/{id}
tests:
  flag: {create: {rules: [{segment: staff}]}, update: {rules: [{segment: all, percent: 5}, {segment: staff}]}}
  alert: {create: {channel: {webhook: {url: "https://a.example", signing_secret: hush}}}, update: {channel: {mail: {address: a@example.com}}}}
  project: {update: {archived: true, description: Old}}
  settings: {update: {retention_days: 7}}
  team: {update: {tier: GOLD, tags: [b, a]}}
  token: {create: {expires_at: "2040-01-02T04:00:00+01:00"}}
