entities:
  Props/Crate: {body: dynamic, mass: 33} # the node is now Loot/AmmoBox
  Props/Vase: {body: dynamic, collider: convex, fracture: {pieces: 3, seed: 7, pool: 2}}
  Gate: {id: 7}
