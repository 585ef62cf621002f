version: 1

# What `ksbuild publish` publishes, and where to. With Blender installed, "*.blend" needs no export.
scenes: ["**/*.{gltf,glb}"]
output: build

# The collider of a mesh that has no setting: mesh, convex, box, none and more.
unmarked: mesh

# Makes terrain of height grids, simplifies meshes and joins scenery, to within 2 cm.
cook: true

# The bits of collision filters. Add new groups at the end.
groups: [World, Player, Projectile]

filters:
  projectile: {group: [Projectile], collide: [World, Player], notify: [Player]}

materials:
  ice: {staticFriction: 0.05, dynamicFriction: 0.02}

rooms:
  Default:
    gravity: [0, -9.81, 0] # Y is up, as in glTF

# An enum is a list of choices, for the properties of scripts.
enums:
  PickupKind: {values: [HEALTH, AMMO]}

# A script is code in your server, with the properties that designers fill in.
# Attach one with: ksbuild set Crate scripts.Pickup.kind=AMMO
scripts:
  Pickup:
    properties:
      kind: PickupKind
      amount: {type: int, default: 25}

# A prefab is what the server spawns: a whole file, or one node of a file.
# prefabs:
#   Shot: prefabs/shot.glb
#   Barrel: {file: level.glb, node: Barrel}

# A pool is how many of a prefab the server makes ahead of time.
# pools:
#   Shot: 30

# Rules give settings to nodes by path or by name.
# rules:
#   - match: "Props/Crate*"
#     set: {body: dynamic, collider: box, mass: 20}
