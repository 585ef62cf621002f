version: 1
scenes: [yard.gltf]
coordinates: unity
unmarked: box
pools:
  Prefab/Keg: 3
