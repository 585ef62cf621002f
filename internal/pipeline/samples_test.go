package pipeline

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/project"
	"ksbuild/sceneconfig"
)

// khronosFile is the part of a sample that is compared, read without our adapter.
type khronosFile struct {
	Root struct {
		CollisionFilters []struct{ CollisionSystems, CollideWithSystems, NotCollideWithSystems []string }
		PhysicsMaterials []map[string]any
		PhysicsJoints    []struct {
			Limits []sceneconfig.Limit
			Drives []sceneconfig.Drive
		}
		Motion *struct {
			IsKinematic                                                    bool
			Mass, GravityFactor                                            *float32
			CenterOfMass, InertiaDiagonal, LinearVelocity, AngularVelocity *[3]float32
		}
		Joint *struct{ Joint int }
	} `json:"KHR_physics_rigid_bodies"`
}

func TestKhronosSamplesGiveTheValuesInTheirFiles(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/corpus/khronos-physics/tests/*/*.gltf")
	samples, _ := filepath.Glob("../../../shared/corpus/khronos-physics/samples/*.glb")
	if len(files) == 0 {
		t.Skip("../shared is missing")
	}
	for _, path := range append(files, samples...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			proj, _ := project.Of(path, "")
			r := Run(t.Context(), path, proj, Options{})
			defer r.Close()
			if r.Diagnostics.Fails(false) {
				t.Fatal(r.Diagnostics)
			}
			root := readKhronos(t, r.Level.Authored.Source.Extensions)
			checkTables(t, root, r.Published)
			joints := 0
			for i := range r.Level.Authored.Graph.Nodes {
				n := &r.Level.Authored.Graph.Nodes[i]
				if joint := readKhronos(t, n.Raw().Extensions).Root.Joint; joint != nil {
					want := root.Root.PhysicsJoints[joint.Joint]
					j := r.Published.Joints[slices.IndexFunc(r.Published.Joints, func(j sceneconfig.Joint) bool { return j.Path == n.Path })]
					sameJSON(t, n.Path, []any{j.Limits, j.Drives}, []any{want.Limits, want.Drives})
					joints++
				}
				if e := r.Level.Resolved.EntityAt(int32(i)); e >= 0 {
					checkMotion(t, n.Raw(), r.Published.Entity(r.Level.Identity.IDs[e]))
				}
			}
			sameJSON(t, "joints", len(r.Published.Joints), joints)
		})
	}
}

func readKhronos(t *testing.T, raw string) (f khronosFile) {
	if raw != "" {
		if err := json.Unmarshal([]byte(raw), &f); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func sameJSON(t *testing.T, what string, got, want any) {
	t.Helper()
	a, _ := json.Marshal(got)
	b, _ := json.Marshal(want)
	if string(a) != string(b) {
		t.Errorf("%s: got %s, want %s", what, a, b)
	}
}

func checkTables(t *testing.T, file khronosFile, s *sceneconfig.Scene) {
	for i, a := range file.Root.CollisionFilters {
		for j, b := range file.Root.CollisionFilters {
			accepts := func(with, without, systems []string) bool {
				return systems == nil || slices.ContainsFunc(systems, func(name string) bool {
					return (with == nil || slices.Contains(with, name)) && !slices.Contains(without, name)
				})
			}
			want := accepts(a.CollideWithSystems, a.NotCollideWithSystems, b.CollisionSystems) && accepts(b.CollideWithSystems, b.NotCollideWithSystems, a.CollisionSystems)
			sameJSON(t, fmt.Sprint("filters ", i, j), s.Filters[1+i].Collides(s.Filters[1+j]), want)
		}
	}
	for i, given := range file.Root.PhysicsMaterials {
		want := s.Materials[0]
		want.Name = fmt.Sprint("khr:", i)
		data, _ := json.Marshal(given)
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatal(err)
		}
		sameJSON(t, want.Name, s.Materials[1+i], want)
	}
}

func checkMotion(t *testing.T, n *gltf.Node, e *sceneconfig.Entity) {
	m := readKhronos(t, n.Extensions).Root.Motion
	if m == nil {
		sameJSON(t, e.Path, e.BodyType(), sceneconfig.Static)
		return
	}
	sameJSON(t, e.Path+" is kinematic", e.Body.Type == sceneconfig.Kinematic, m.IsKinematic)
	for got, want := range map[*float32]*float32{&e.Body.Mass: m.Mass, &e.Body.GravityFactor: m.GravityFactor} {
		if want != nil {
			sameJSON(t, e.Path, got, want)
		}
	}
	near := func(what string, got vec.V3, want *[3]float32) {
		if want != nil && got.Sub(vec.From32(*want)).Len() > 1e-5*math.Max(1, got.Len()) {
			t.Errorf("%s: %s is %v, want %v", e.Path, what, got, *want)
		}
	}
	toNode := vec.QuatFrom32(e.Rotation).Inverse()
	near("the linear velocity", toNode.Rotate(vec.From32(e.Body.LinearVelocity)), m.LinearVelocity)
	near("the angular velocity", toNode.Rotate(vec.From32(e.Body.AngularVelocity)), m.AngularVelocity)
	near("the centre of mass", vec.From32(e.Body.CenterOfMass), m.CenterOfMass)
	near("the inertia", vec.From32(e.Body.Inertia), m.InertiaDiagonal)
}
