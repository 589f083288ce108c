resource:
  vault_box:
    grown: {name: grown, size: 2}
    renamed: {name: new}
    added: {name: added}
