provider:
  vault: {region: main}
resource:
  vault_box:
    kept: {name: kept}
    added: {name: added}
