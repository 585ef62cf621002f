package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/shots"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

const (
	rayCount  = 100_000
	rayTurns  = 5
	rayRounds = 3 // in each turn
)

func (e env) rayPeers() (string, error) {
	return e.compilePeer("rays", "libbullet-dev and libembree-dev",
		"-I/usr/include/bullet", "-lBulletCollision", "-lLinearMath", "-lembree3")
}

// compilePeer builds peers/NAME.cpp, which needs some of Debian's packages, and returns the program.
func (e env) compilePeer(name, packages string, flags ...string) (string, error) {
	program := filepath.Join(e.tmp, name)
	args := append([]string{"-O2", "-std=c++17", "-o", program, "bench/peers/" + name + ".cpp"}, flags...)
	if output, err := exec.Command("g++", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("the peers need g++ and %s: %w\n%s", packages, err, output)
	}
	return program, nil
}

func (e env) rayRows(l *playedLevel, peers string) ([]row, error) {
	gun, rays := shots.New(l.scene), make([]world.Ray, rayCount)
	for i := range rays {
		rays[i] = gun.Ray()
	}
	if allocations := testing.AllocsPerRun(100, func() { l.world.Raycast(gun.Ray()) }); allocations > 0 {
		return nil, fmt.Errorf("a ray allocates %v times", allocations)
	}
	file := filepath.Join(e.tmp, "rays.bin")
	if err := os.WriteFile(file, forRayPeers(l.scene, rays), 0o666); err != nil {
		return nil, err
	}

	ours := math.Inf(1)
	rivals := []struct {
		name string
		best float64
	}{{"bullet", math.Inf(1)}, {"embree", math.Inf(1)}}
	// The sides take turns, so that a busy spell does not fall on one alone.
	for range rayTurns {
		seconds, hits := l.cast(rays)
		ours = min(ours, seconds)
		for i, peer := range rivals {
			theirs, theirHits, err := twoNumbers(exec.Command(peers, peer.name, file, strconv.Itoa(rayRounds)))
			if err != nil {
				return nil, err
			}
			// The peers differ in what a ray that starts inside a solid meets.
			if math.Abs(theirHits-hits) > 0.03*rayCount {
				return nil, fmt.Errorf("%s: %v rays hit, and in %s %v do", l.name, hits, peer.name, theirHits)
			}
			rivals[i].best = min(peer.best, theirs)
		}
	}
	var rows []row
	for _, peer := range rivals {
		rows = append(rows, row{
			name: fmt.Sprintf("a ray on %s, against %s", l.name, peer.name),
			ours: fmt.Sprintf("%.0f ns", ours*1e9), peer: fmt.Sprintf("%.0f ns", peer.best*1e9),
			value: peer.best / ours, unit: asFast,
		})
	}
	return rows, nil
}

// cast returns the best seconds for a ray, and how many hit.
func (l *playedLevel) cast(rays []world.Ray) (seconds, hits float64) {
	seconds = math.Inf(1)
	for range rayRounds {
		start := time.Now()
		hits = 0
		for i := range rays {
			if _, isHit := l.world.Raycast(rays[i]); isHit {
				hits++
			}
		}
		seconds = min(seconds, time.Since(start).Seconds()/rayCount)
	}
	return seconds, hits
}

// forRayPeers returns the file that peers/rays.cpp reads.
func forRayPeers(s *sceneconfig.Scene, rays []world.Ray) (data []byte) {
	put := func(values ...any) {
		for _, value := range values {
			data, _ = binary.Append(data, binary.LittleEndian, value) // they are numbers
		}
	}
	kinds := map[sceneconfig.ShapeType]uint32{
		sceneconfig.Convex: 1, sceneconfig.Cylinder: 1, sceneconfig.Cone: 1,
		sceneconfig.Box: 2, sceneconfig.Sphere: 3, sceneconfig.Capsule: 4,
	}
	put(uint32(len(s.Shapes)))
	for i, shape := range s.Shapes {
		if shape.Type != sceneconfig.Box {
			shape.Size = [3]float32{shape.Radius, shape.Height}
		}
		vertices, triangles := look.Triangles(s, sceneconfig.Index(i))
		put(kinds[shape.Type], shape.Size, uint32(len(vertices)), vertices, uint32(len(triangles)), triangles)
	}
	var colliders []any
	for i := range s.Entities {
		for _, c := range s.Entities[i].Colliders {
			if place := look.Transform(&s.Entities[i], &c); !c.Trigger && c.Query {
				turn, _ := place.M.Decompose()
				colliders = append(colliders, c.Shape, place.T.To32(), c.Scale, turn.Quat().To32())
			}
		}
	}
	put(uint32(len(colliders) / 4))
	put(colliders...)
	put(uint32(len(rays)))
	for _, ray := range rays {
		put(vec.From64(ray.Origin).To32(), vec.From64(ray.Direction).To32(), float32(ray.MaxDistance))
	}
	return data
}
