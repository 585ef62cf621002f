package motion

import (
	"crypto/sha256"

	"ksbuild/gltf"
	"ksbuild/sceneconfig"
)

// Store holds what a level and its prefabs share, so that it is read and built once.
type Store struct {
	keys      KeyStore
	skins     map[skinKey]*gltf.Skin // nil for one with an error
	fits      []fitted
	skeletons map[[sha256.Size]byte]*sceneconfig.Rig

	skinSize, fitCount int // count toward MaxSkinSize
	isFull             bool
}

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{skins: map[skinKey]*gltf.Skin{}, skeletons: map[[sha256.Size]byte]*sceneconfig.Rig{}}
}
