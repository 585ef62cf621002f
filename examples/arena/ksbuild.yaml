# The project file. A node's extras override these rules, and arena.ks.yaml overrides both.
version: 1
scenes: [arena.gltf]
output: build
clientScene: true # for a client that predicts, such as the example game's

# A mesh that nothing marks, such as the arch or the bridge, collides as its own triangles.
unmarked: mesh

groups: [World, Player, Prop, Hazard, Zone, Projectile]

# Two colliders collide when each one's group is in the other's collide list.
filters:
  world: {group: [World], collide: [Player, Prop, Projectile]}
  player: {group: [Player], collide: [World, Player, Prop, Hazard, Zone, Projectile], notify: [Hazard]}
  prop: {group: [Prop], collide: [World, Player, Prop, Hazard, Projectile]}
  hazard: {group: [Hazard], collide: [Player, Prop], notify: [Player]}
  zone: {group: [Zone], collide: [Player], notify: [Player]}
  projectile: {group: [Projectile], collide: [World, Player, Prop], notify: [Player, Prop]}

materials:
  ice: {staticFriction: 0.05, dynamicFriction: 0.02, restitution: 0, frictionCombine: minimum}
  wood: {staticFriction: 0.5, dynamicFriction: 0.4, restitution: 0.1}
  rubber: {staticFriction: 0.9, dynamicFriction: 0.8, restitution: 0.8, restitutionCombine: maximum}

# Each agent gets a navigation mesh, and the level is checked for it: it must fit at the spawn,
# reach the goals, and not fall out.
agents:
  Player: {radius: 0.35, height: 1.8, step: 0.3, slope: 45, filter: player}
areas:
  ice: {cost: 3} # the faces of the material with that name; paths go around the rink

# A room is a way to run the scene. Entities inherit what they do not set from it.
rooms:
  Match:
    gravity: [0, -9.81, 0]
    gravities: {low: [0, -1.62, 0], flipped: [0, 9.81, 0]} # the server can switch to these
    allowPlayerSpawning: true
    playerLimit: 8
    cores: 1.5
    physics: {positionIterations: 8}
    precision: {position: 0.005}
    properties:
      timeLeft: {id: 1, type: float, channel: sequenced, prediction: linearFloat}
    playerProperties:
      score: {id: 1, type: int}
    scripts:
      MatchRules: {scoreLimit: 50, zones: [CaptureZone]}
    playerScripts:
      Loadout: {weapons: [Blaster, FrostGun]}
  Practice:
    playerLimit: 1
    frameRate: 30
    framesPerSync: 1
    predictors: {controller: clientInput}
    playerScripts:
      Loadout: {weapons: [Blaster], keys: Any Key}

# Scripts are declared in the server's C# and Go, or here. Each can use the other's types.
scriptSources: ["server/*.cs", "server/*.go"]

enums:
  DamageType: {values: [BLUNT, PIERCING, ICE_BLAST]}

structs:
  Damage:
    properties:
      amount: {type: float, default: 10, range: [0, 1000]}
      kind: DamageType

scripts:
  Health:
    properties:
      max: {type: uint16, default: 100, displayName: Hit points, shared: true}
      immuneTo: DamageType[]
  Breakable:
    requires: [Health]
    properties:
      debris: {type: color, default: "#a0703c"}
      drop: {type: Weapon, tooltip: Left behind when it breaks.}
  Hazard:
    properties:
      damage: Damage
  Loadout:
    kind: player
    properties:
      weapons: Weapon[]
      keys: Access
  Weapon:
    kind: asset
    properties:
      damage: Damage
      shotsPerSecond: {type: float, default: 4, range: [0.1, 20]}

# Named values of an asset script, which properties refer to.
assets:
  Blaster: {type: Weapon}
  FrostGun: {type: Weapon, set: {damage: {amount: 25, kind: Ice Blast}, shotsPerSecond: 1}}

inputs:
  Move: {type: dpad, id: 0, up: W, down: S, left: A, right: D, analog: LeftStick}
  Turn: {type: axis, id: 0, negative: Q, positive: E, analog: RightStickX}
  Jump: {id: 0, keys: [Space, GamepadA]}
  Fire: {id: 1, keys: [Mouse0, RightTrigger]}
  SwitchGravity: {id: 2, keys: G}

# What the server spawns, and what nodes with ks.prefab stand for.
prefabs:
  Prefab/Projectile: {file: kit.gltf, node: Projectile}
  Prefab/HeavyProjectile: {base: Prefab/Projectile, set: {mass: 25}} # a variant
  Prefab/Avatar: {file: kit.gltf, node: Avatar} # spawned for each player, at Gameplay/Spawn
  Prefab/Target: {file: kit.gltf, node: Target} # a post, and a plate on a hinge

# How many instances the server makes ahead of time.
pools:
  Prefab/Projectile: 30
  Prefab/HeavyProjectile: 4

# A pattern with a slash matches the path, and one without matches the name. Later rules win.
rules:
  - match: "Level/**"
    set: {filter: world}
  - match: "{Level/Floor,Level/Walls/*}"
    set: {network.permanent: true}
  - match: "Machines/**"
    set: {filter: world}
  - match: "Props/*"
    set: {filter: prop, material: wood}

  # Primitives are fitted to each node's mesh.
  - match: "Level/Walls/Wall*"
    set: {collider: box}
  - match: "{Floor,Platform,Post.*}"
    set: {collider: box}
  - match: "Pillar.*"
    set: {collider: cylinder}
  - match: "Ramp"
    set: {collider: convex}
  - match: "Rink"
    set: {collider: cylinder, material: ice}
  - match: "Hazards/Spike.*"
    set: {collider: cone, filter: hazard, scripts.Hazard.damage: {amount: 15, kind: PIERCING}}

  - match: "Props/Crate.*"
    set: {body: dynamic, collider: box, mass: 20, scripts: {Breakable: true, Health.max: 40}}
  - match: "Props/Barrel.*"
    set: {body: dynamic, collider: convex, density: 120}
  - match: "Props/Ball.*"
    set: {body: dynamic, collider: sphere, mass: 2, material: rubber, body.angularDamping: 0.2}
