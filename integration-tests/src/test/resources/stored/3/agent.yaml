resource:
  vault_box:
    base: {name: base}
    top: {name: top, depends_on: [vault_box.base], lifecycle: {create_before_destroy: true}}
