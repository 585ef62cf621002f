package assemble

import (
	"fmt"
	"reflect"

	"ksbuild/sceneconfig"
)

// skeletonTable stores equal skeletons once.
type skeletonTable struct {
	list  []sceneconfig.Rig
	known map[*sceneconfig.Rig]sceneconfig.Index
	// byShape has those with equal pivots and hitboxes. Clips are long, so they are compared and not hashed.
	byShape map[string][]sceneconfig.Index
}

func newSkeletonTable() *skeletonTable {
	return &skeletonTable{known: map[*sceneconfig.Rig]sceneconfig.Index{}, byShape: map[string][]sceneconfig.Index{}}
}

// add returns nil for a nil skeleton.
func (t *skeletonTable) add(skeleton *sceneconfig.Rig) *sceneconfig.Index {
	if skeleton == nil {
		return nil
	}
	index, ok := t.known[skeleton]
	if !ok {
		index = t.findOrAppend(skeleton)
		t.known[skeleton] = index
	}
	return &index
}

func (t *skeletonTable) findOrAppend(skeleton *sceneconfig.Rig) sceneconfig.Index {
	shape := fmt.Sprint(skeleton.Pivots, skeleton.Hitboxes)
	for _, index := range t.byShape[shape] {
		if reflect.DeepEqual(&t.list[index], skeleton) {
			return index
		}
	}
	index := sceneconfig.Index(len(t.list))
	t.list = append(t.list, *skeleton)
	t.byShape[shape] = append(t.byShape[shape], index)
	return index
}
