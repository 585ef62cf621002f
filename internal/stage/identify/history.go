package identify

import (
	"bytes"
	"slices"
	"sync"

	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
)

// history is the lock, matched against every node of a graph, entity or not. That is how
// a sidecar entry follows a rename in the very run that infers it.
type history struct {
	lock     *Lock
	graph    *graph.Graph
	uids     []string
	matching func() *ids.Matching
}

// History returns what the lock knows of a graph whose nodes have uids, which may be nil.
func (l *Lock) History(g *graph.Graph, uids []string) author.History { return l.history(g, uids) }

func (l *Lock) history(g *graph.Graph, uids []string) *history {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.histories {
		if h.graph == g && slices.Equal(h.uids, uids) {
			return h
		}
	}
	h := &history{lock: l, graph: g, uids: uids}
	h.matching = sync.OnceValue(func() *ids.Matching {
		return l.records.Match(describeNodes(g, uids, l.workers), g.ByPath)
	})
	l.histories = append(l.histories, h)
	return h
}

// Match finds the node of the level that each record now stands for. Run does that
// when it needs to, so this only serves to start early.
func (l *Lock) Match(level *author.Scene) {
	for i, lock := range l.All() {
		lock.matching(level.Files()[i].Own)
	}
}

func (l *Lock) matching(level *author.Scene) *ids.Matching {
	return l.history(level.Graph, level.UIDs()).matching()
}

func (h *history) Follow(path string) (int32, bool) {
	h.lock.followed.Store(true)
	return h.matching().Follow(path)
}

func (h *history) Bind(mentions []author.Mention) []int32 {
	nodes := h.matching().Bind(forLock(mentions))
	for i, node := range nodes {
		if node == ids.Gone {
			nodes[i] = author.Gone
		}
		if nodes[i] != mentions[i].Node {
			h.lock.followed.Store(true)
		}
	}
	return nodes
}

func forLock(mentions []author.Mention) []ids.Mention {
	out := make([]ids.Mention, len(mentions))
	for i, m := range mentions {
		out[i] = ids.Mention(m)
		if m.Node == author.Gone {
			out[i].Node = ids.Gone
		}
	}
	return out
}

// Rebind returns the text of the lock with the mentions of another sidecar, and with no
// change to its IDs. It returns nil if there is no lock, or if it would be the same.
func (l *Lock) Rebind(level *author.Scene, mentions []author.Mention) []byte {
	if l.missing || l.broken {
		return nil
	}
	rebound := l.matching(level).Rebind(forLock(mentions)).Bytes()
	if bytes.Equal(rebound, l.records.Bytes()) {
		return nil
	}
	return rebound
}

// describeNodes describes every node to the lock. A node without a mesh is known
// by the meshes below it, in any order.
func describeNodes(g *graph.Graph, uids []string, workers *parallel.Workers) []ids.Node {
	out := make([]ids.Node, len(g.Nodes))
	workers.EachRange(len(out), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			n := &g.Nodes[i]
			out[i] = ids.Node{
				Path:       n.Path,
				Parent:     n.Parent,
				Pose:       ids.PoseFingerprint(n.World),
				World:      &n.World,
				Positional: n.Positional,
			}
			if n.HasMesh {
				out[i].Mesh = uint32(n.Source.MeshSignature(int(n.Raw().Mesh))) | 1
			}
			out[i].Fixed = author.IDInExtras(n)
			if uids != nil {
				out[i].UID = ids.HashUID(uids[i])
			}
		}
	})
	for i := len(out) - 1; i >= 0; i-- {
		if parent := out[i].Parent; parent != graph.None && !g.Nodes[parent].HasMesh {
			out[parent].Mesh += out[i].Mesh
		}
	}
	return out
}
