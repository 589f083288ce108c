resource:
  vault_box:
    plain: {name: plain, size: 3, code: "1234", password: once, data: {colour: green}, sensitive_data: {pin: "7"}, lifecycle: {prevent_destroy: true}}
    found: {name: found, depends_on: [vault_box.plain], lifecycle: {on_remove: restore}}
    half: {name: half}
    lost: {name: lost}
    approved: {name: lost}
    moving: {name: moved, lifecycle: {create_before_destroy: true}}
    swapping: {name: lost, lifecycle: {create_before_destroy: true}}
import: [{to: vault_box.found, id: id-found}]
output: {id: {value: "${{ vault_box.plain.id }}"}}
