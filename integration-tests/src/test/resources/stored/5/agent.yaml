resource:
  vault_box:
    base: {for_each: [a, b], name: 'base-${{ each.key }}'}
    top: {for_each: [a, b], name: 'top-${{ each.key }}', depends_on: [vault_box.base]}
