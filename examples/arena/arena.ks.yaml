# Settings for single nodes, by path. They survive a re-export and follow a renamed node.
entities:
  Props/Crate.007: # the one on the west platform is full
    mass: 80
    scripts.Breakable.drop: FrostGun

  Machines/Door:
    id: 100 # a fixed ID, for server code to refer to
    scripts.Door: {Speed: 2, Needs: [RED_KEY, BLUE_KEY]}
    network.properties.open: {id: 1, type: bool}
  Machines/Lever:
    scripts.Lever.Target: Machines/Door
  Machines/Lift:
    scripts.Lift.Stops:
      - {Height: 0, Wait: 3}
      - {Height: 2.75, Wait: 1.5}
    network.predictor: {type: linear, positionRate: 20}

  Gameplay/CaptureZone:
    scripts.CaptureZone.seconds: 8
    network.existence: server
  Gameplay/Guard:
    scripts.Sentry: {walk: Walk, route: Patrol}
  Gameplay/Guard/Chest/Head:
    hitbox.group: critical
  Gameplay/Player:
    body: {slopeLimit: 40, stepOffset: 0.35}
    scripts.Health.immuneTo: [Blunt]
    network:
      ownerPermissions: TRANSFORM | PROPERTIES
      ownership.components.collider: disableWhenUnowned
      controllerPredictor: convergingInput
      properties:
        health: {id: 1, type: int}
        aim: {id: 2, type: vec3, channel: unreliable, prediction: sphericalVector3}
        heading: {id: 3, type: float, channel: sequenced, prediction: wrapFloat, min: 0, max: 360}
      animation: {parameters: [Speed, Grounded, Firing], layers: 2, syncLayers: true} # IDs 1000 to 1004
