package redact

import (
	"fmt"
	"slices"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/author/dialect"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// nodeSecrets is what clients may not know of one node of the file.
type nodeSecrets struct {
	whole      bool
	mesh       bool        // it is only the shape of a server-only collider
	joint      bool        // it holds a server-only entity
	colliders  []string    // by name; the main one has none
	references []*keys.Key // the script properties that name a server-only entity

	// A node may be published several times, in the level and in prefabs, or not at all.
	seen, shared bool
}

// findSecrets returns those of each node of a file.
func findSecrets(r *pipeline.Result, source *graph.Source) ([]nodeSecrets, error) {
	secrets := make([]nodeSecrets, len(source.Nodes))
	for _, scene := range append([]*pipeline.Scene{r.Level}, r.Prefabs...) {
		if err := markScene(secrets, scene, source); err != nil {
			return nil, err
		}
	}
	var pending []int32
	for i := range secrets {
		s := &secrets[i]
		if !s.seen { // it is in another scene of the file, so only its extras speak for it
			s.markByExtras(author.SettingsInExtras(source.Nodes[i].Extras, r.Project.Scripts.Declared))
		}
		if s.whole = s.whole && !s.shared; s.whole {
			pending = append(pending, int32(i))
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, child := range source.Nodes[pending[i]].Children {
			if s := &secrets[child]; !s.whole && !s.shared {
				s.whole = true
				pending = append(pending, child)
			}
		}
	}
	return secrets, nil
}

func markScene(secrets []nodeSecrets, scene *pipeline.Scene, source *graph.Source) error {
	resolved := scene.Resolved
	nodes := resolved.Graph.Nodes
	isSecret := resolved.ServerOnlyNodes()
	holdsSecret := func(e int32) bool { return e != graph.None && isSecret[resolved.Entities[e].Node] }
	hasSecretJoint := map[int32]bool{}
	for _, joint := range resolved.Joints {
		hasSecretJoint[joint.Node] = slices.ContainsFunc(joint.Joined[:], holdsSecret)
	}
	isKnown := func(target string) bool {
		e, found := resolved.Targets[target]
		return found && !holdsSecret(e)
	}

	for i := range int32(len(nodes)) {
		n := &nodes[i]
		if n.Instance > 0 {
			if n.Written().Source == source && isSecret[i] && !isSecret[n.Parent] {
				return fmt.Errorf("%q is a server-only GPU instance among shared ones; give it its own node", n.Path)
			}
			continue
		}
		// The root of an instance stands for two nodes: the prefab's, and the one that places it.
		for _, own := range slices.Compact([]*graph.Node{n, n.Written()}) {
			if own.Source != source || own.Index < 0 || int(own.Index) >= len(secrets) {
				continue
			}
			s := &secrets[own.Index]
			s.markColliders(scene, i)
			s.markReferences(scene.Authored.Settings(i), isKnown)
			s.joint = s.joint || hasSecretJoint[i]
			goes := isSecret[i] || isOnlyASecretCollider(scene, i)
			s.seen = true
			s.whole = s.whole || goes
			s.shared = s.shared || !goes && resolved.Owner[i] != resolve.LeftOut
		}
	}
	return nil
}

func (s *nodeSecrets) markColliders(scene *pipeline.Scene, node int32) {
	spec := scene.Resolved.Spec(node)
	for _, collider := range append([]*resolve.ColliderSpec{spec.Main}, spec.Named...) {
		if collider.Existence == resolve.ServerOnly && !slices.Contains(s.colliders, collider.Name) {
			s.colliders = append(s.colliders, collider.Name)
		}
	}
	s.mesh = s.mesh || spec.Main.Existence == resolve.ServerOnly && isNeverDrawn(scene, node)
}

func isNeverDrawn(scene *pipeline.Scene, node int32) bool {
	readsHints := scene.Authored.Declared.Project.Settings.Bool(keys.Hints)
	return readsHints && dialect.IsNeverDrawn(scene.Resolved.Graph.Nodes[node].Name())
}

// isOnlyASecretCollider reports whether a node does nothing but place server-only colliders on another's entity.
func isOnlyASecretCollider(scene *pipeline.Scene, node int32) bool {
	n, spec := &scene.Resolved.Graph.Nodes[node], scene.Resolved.Spec(node)
	isShared := func(c *resolve.ColliderSpec) bool { return c.Existence != resolve.ServerOnly }
	hasSharedMain := spec.Main.Marked && isShared(spec.Main)
	hasAny := spec.Main.Marked || len(spec.Named) > 0
	if !hasAny || hasSharedMain || slices.ContainsFunc(spec.Named, isShared) {
		return false
	}
	isDrawn := n.Raw().Mesh >= 0 && !isNeverDrawn(scene, node)
	isLeaf := n.End == node+1
	return isLeaf && !isDrawn && !spec.Joint && scene.Resolved.EntityAt(node) == graph.None
}

func (s *nodeSecrets) markByExtras(settings keys.Set) {
	serverOnly := resolve.ServerOnly.String()
	s.whole = settings.Word(keys.Existence) == serverOnly
	for _, name := range settings.Names(keys.Collider) {
		if settings.Member(keys.Collider, name).Word(keys.ColliderExistence) == serverOnly {
			s.colliders = append(s.colliders, name)
		}
	}
	s.markReferences(settings, func(string) bool { return false })
}

// markReferences notes the script properties that name an entity, unless clients are known to have it.
func (s *nodeSecrets) markReferences(settings keys.Set, isKnown func(target string) bool) {
	for _, setting := range settings {
		property := propertyOf(setting.Key)
		isNew := property != nil && !slices.Contains(s.references, property)
		if isNew && namesOther(setting.Key.Type, setting.Value, isKnown) {
			s.references = append(s.references, property)
		}
	}
}

func namesOther(t *value.Type, v any, isKnown func(target string) bool) bool {
	switch v := v.(type) {
	case value.Ref:
		return t.Kind == value.EntityRef && v.Target != "" && !isKnown(v.Target)
	case value.Tagged:
		return v.Type != nil && namesOther(v.Type, v.Value, isKnown)
	case []any:
		for i, item := range v {
			itemType := t.Elem
			if t.Kind != value.Array {
				itemType = t.Fields[i].Type
			}
			if namesOther(itemType, item, isKnown) {
				return true
			}
		}
	}
	return false
}

// propertyOf returns the script property that a key is, or is a field of. It is nil for any other key.
func propertyOf(k *keys.Key) (property *keys.Key) {
	for ; k != nil && k.Field != nil; k = k.Parent {
		property = k
	}
	return property
}
