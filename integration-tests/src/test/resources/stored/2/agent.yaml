resource:
  vault_box:
    plain: {name: plain, size: 3, password: once, data: {colour: green}, lifecycle: {replace_on_drift: true}}
    found: {name: found, size: 2}
    doomed: {name: doomed}
    lost: {name: lost}
