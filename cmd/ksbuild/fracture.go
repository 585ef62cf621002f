package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"ksbuild/collider/fracture"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/tool/glb"
)

func newFracture() *cobra.Command {
	var flags sceneFlags
	var out outputFile
	var name string
	var pieces int
	var seed uint64
	var hit []float64
	cmd := &cobra.Command{
		Use:   "fracture [SCENE] [--node NAME] --pieces N --seed N [--hit X,Y,Z] -o FILE.glb",
		Short: "Shatter a mesh, and write the fragments as glTF",
		Long: `Fracture writes a node for each fragment, with the source's normals and UVs, and
the materials Outer and Inner. A seed gives the same file on every machine.
Flags that are left out come from the node's fracture settings, so that the
meshes match the prefab that publish writes.`,
		Example: examples(
			"ksbuild fracture vase.glb --pieces 20 --seed 1 -o shards.glb",
			"ksbuild fracture arena.gltf --node Props/Crate.001 --pieces 12 -o crate.glb"),
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			if given("pieces") && (pieces < 1 || pieces > fracture.MaxPieces) {
				return usagef("--pieces must be from 1 to %d", fracture.MaxPieces)
			}
			if given("hit") && (len(hit) != 3 || !vec.From64([3]float64(hit)).Fits32()) {
				return usagef("--hit must be three numbers, like 0,1.5,0")
			}
			scene, err := sceneOf(cmd, args, flags.choices.Project)
			if err != nil {
				return err
			}
			return out.write(cmd, &flags, scene, func(r *pipeline.Result) ([]byte, error) {
				node, err := nodeToBreak(r, name)
				if err != nil {
					return nil, err
				}
				b := debris.NewBreakable(r.Level.Resolved, r.Path, node)
				if given("pieces") {
					b.Pieces = pieces
				} else if b.Pieces == 0 {
					return nil, usagef("give --pieces, or the --node that has a fracture setting")
				}
				if given("seed") {
					b.Seed = seed
				}
				if given("hit") {
					b.SetHit(vec.From64([3]float64(hit)))
				}
				return shatter(cmd, b)
			})
		},
	}
	out.register(cmd, ".glb")
	cmd.Flags().StringVar(&name, "node", "",
		"the `path` or unique name of what to shatter; without it, the whole scene")
	cmd.Flags().IntVar(&pieces, "pieces", 0, "the `number` of fragments")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "the `number` that chooses the pattern")
	cmd.Flags().Float64SliceVar(&hit, "hit", nil, "make fragments smaller near `X,Y,Z`, in the node's space")
	cmd.Flags().Lookup("hit").DefValue = "" // else the help says "(default [])"
	flags.register(cmd)
	_ = cmd.Flags().MarkHidden("coordinates") // glTF has its own
	return cmd
}

// nodeToBreak returns the node with a path or a name. For none it returns the only entity, or graph.None.
func nodeToBreak(r *pipeline.Result, name string) (int32, error) {
	if name == "" {
		if len(r.Level.Resolved.Entities) == 1 {
			return r.Level.Resolved.Entities[0].Node, nil
		}
		return graph.None, nil
	}
	own := r.Subject()
	if node, ok := own.Own.Find(name); ok {
		return own.First + node, nil
	}
	if node, ok := r.Level.Authored.Find(name); ok {
		return node, nil
	}
	named := r.Level.Authored.Named(name)
	if len(named) == 1 {
		return named[0], nil
	}
	hint := r.Level.Authored.Graph.Suggest(name)
	if hint == "" {
		hint = "`ksbuild inspect` lists them"
	}
	return 0, fmt.Errorf("%s has %s with the path or the name %q; %s",
		r.Path, text.Count(len(named), "node"), name, hint)
}

func shatter(cmd *cobra.Command, b *debris.Breakable) ([]byte, error) {
	var diags diag.List
	var fragments []fracture.Fragment
	if mesh := b.Read(true, &diags); mesh != nil {
		fragments = b.Shatter(mesh, &diags)
	}
	if err := showDiagnostics(cmd, diags); err != nil {
		return nil, err
	}
	var doc glb.Document
	materials := []int{
		doc.Material("Outer", [4]float32{0.6, 0.6, 0.6, 1}),
		doc.Material("Inner", [4]float32{0.8, 0.35, 0.15, 1}),
	}
	root := doc.Node(glb.Root,
		glb.Object{"name": debris.RootName, "translation": b.Pose.T.To32(), "rotation": b.Pose.M.Quat().To32()})
	for i, f := range fragments {
		var primitives []glb.Object
		outer := len(f.Triangles) - f.Inner
		for side, triangles := range [][][3]uint32{f.Triangles[:outer], f.Triangles[outer:]} {
			if len(triangles) > 0 {
				m := subMesh(&f.Mesh, triangles)
				primitive := doc.Geometry(m.Vertices, m.Triangles, m.Normals, m.UVs)
				primitive["material"] = materials[side]
				primitives = append(primitives, primitive)
			}
		}
		mesh := doc.Add("meshes", glb.Object{"name": debris.FragmentName(i), "primitives": primitives})
		doc.Node(root,
			glb.Object{"name": debris.FragmentName(i), "mesh": mesh, "translation": vec.From64(f.Center).To32()})
	}
	return doc.Bytes()
}

// subMesh returns some triangles with only their vertices. glTF wants unit normals,
// so a vertex without one takes its triangle's.
func subMesh(m *fracture.Mesh, triangles [][3]uint32) (out fracture.Mesh) {
	moved := make([]uint32, len(m.Vertices)) // plus 1
	for _, t := range triangles {
		var kept [3]uint32
		for k, v := range t {
			if moved[v] == 0 {
				out.Vertices = append(out.Vertices, m.Vertices[v])
				moved[v] = uint32(len(out.Vertices))
				if m.Normals != nil {
					out.Normals = append(out.Normals, unitNormal(m, v, t))
				}
				if m.UVs != nil {
					out.UVs = append(out.UVs, m.UVs[v])
				}
			}
			kept[k] = moved[v] - 1
		}
		out.Triangles = append(out.Triangles, kept)
	}
	return out
}

func unitNormal(m *fracture.Mesh, v uint32, t [3]uint32) [3]float32 {
	if math.Abs(vec.From32(m.Normals[v]).Len()-1) < 1e-4 {
		return m.Normals[v]
	}
	a := vec.From32(m.Vertices[t[0]])
	if n := vec.From32(m.Vertices[t[1]]).Sub(a).Cross(vec.From32(m.Vertices[t[2]]).Sub(a)).Unit(); n != (vec.V3{}) {
		return n.To32()
	}
	return [3]float32{1: 1}
}
