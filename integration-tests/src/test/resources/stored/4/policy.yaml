rules:
  - {name: noted, types: [vault_box], require: after.name == 'kept', on_fail: warn}
