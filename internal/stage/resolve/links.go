package resolve

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// AgentLink is a way for agents from the node of an entity to another node.
type AgentLink struct{ From, To int32 }

func (r *resolver) addLink(e *Entity) {
	s := e.Spec.Settings.Get(keys.LinkTo)
	to, found := r.lookup(e.Node, s, s.Value.(value.Ref), r.diags)
	switch {
	case !found:
	case to == e.Node:
		r.reportSetting(diag.BadReference, e.Node, s, "the link leads to its own node").
			Fix("add an empty at the other end, and name that")
	default:
		r.AgentLinks = append(r.AgentLinks, AgentLink{e.Node, to})
	}
}

func hasLink(settings keys.Set) bool {
	s := settings.Get(keys.LinkTo)
	return s != nil && !isNoRef(s.Value)
}
