document: openapi.json
name: gitea
package: com.acme.gitea
resources:
  org: /orgs/{org}
  repo: /repos/{owner}/{repo}
  org_label: /orgs/{org}/labels/{id}
  repo_label: /repos/{owner}/{repo}/labels/{id}
  milestone: /repos/{owner}/{repo}/milestones/{id}
  issue: /repos/{owner}/{repo}/issues/{index}
  comment: /repos/{owner}/{repo}/issues/comments/{id}
  release: /repos/{owner}/{repo}/releases/{id}
  tag: /repos/{owner}/{repo}/tags/{tag}
  tag_protection: /repos/{owner}/{repo}/tag_protections/{id}
  branch_protection:
    path: /repos/{owner}/{repo}/branch_protections/{name}
    parameters: {name: rule_name}
  org_secret:
    path: /orgs/{org}/actions/secrets/{secretname}
    fields: {secretname: {ignore_case: true}}
  org_variable:
    path: /orgs/{org}/actions/variables/{variablename}
    fields: {value: {read_as: data}, variablename: {ignore_case: true}}
  org_hook: /orgs/{org}/hooks/{id}
  team: /teams/{id}
  member: /teams/{id}/members/{username}
  team_repo: /teams/{id}/repos/{org}/{repo}
  oauth2:
    path: /user/applications/oauth2/{id}
    send: all
  user:
    path: /admin/users/{username}
    read: GET /users/{username}
    fields: {username: {read_as: login}, login_name: {required: true}}
tests:
  repo: {create: {auto_init: true}}
  org_label: {create: {color: ff0000}}
  repo_label: {create: {color: ff0000}}
  release: {update: {prerelease: true}}
  milestone: {create: {title: First}}
  tag_protection: {create: {name_pattern: v*, whitelist_usernames: [boss]}, update: {name_pattern: w*}}
  org_hook: {create: {type: gitea, config: {url: "http://127.0.0.1:1/", content_type: json}}}
  team: {create: {permission: admin}}
  member: {create: {username: boss}}
  team_repo: {create: {org: "${org.username}", repo: "${repo.name}"}}
  oauth2: {create: {name: app, redirect_uris: ["http://127.0.0.1/"]}}
  user: {create: {password: long-enough-1}}
