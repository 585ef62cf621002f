// Package navmesh finds paths on the navigation meshes that ksbuild publishes. docs/navigation-server.md shows it in use.
//
// A Mesh does not change, so any number of goroutines and matches may share it. Each takes a Query of its own,
// which also holds the state of that match's doors. Points are in metres, in the scene's coordinates, with Y up.
// Results are the same on every processor.
package navmesh

import (
	"ksbuild/internal/nav/route"
)

// Mesh is the ground on which the middle of an agent's feet may be.
type Mesh struct{ mesh *route.Mesh }

// Agent is who a mesh was baked for. Lengths are metres.
type Agent struct {
	Name                 string
	Radius, Height, Step float64
	Slope                float64 // degrees
}

// Load reads a NAME.AGENT.navmesh file.
func Load(path string) (*Mesh, error) { return wrap(route.Load(path)) }

// Parse reads the contents of such a file, which it does not keep.
func Parse(data []byte) (*Mesh, error) { return wrap(route.Parse(data)) }

func wrap(mesh *route.Mesh, err error) (*Mesh, error) {
	if err != nil {
		return nil, err
	}
	return &Mesh{mesh}, nil
}

// Agent returns who the mesh is for.
func (m *Mesh) Agent() Agent {
	a := m.mesh.Agent
	return Agent{Name: a.Name, Radius: a.Radius, Height: a.Height, Step: a.Step, Slope: a.Slope}
}

// NewQuery returns a query with the published costs, and every door open.
func (m *Mesh) NewQuery() *Query { return &Query{query: m.mesh.NewQuery()} }
