package hull_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/testkit/hullcheck"
)

var record = flag.Bool("record", false, "run qconvex and rewrite "+recorded)

const recorded = "testdata/qhull-volumes.json"

func TestVolumeMatchesQhull(t *testing.T) {
	volumes := map[string]float64{}
	data, err := os.ReadFile(recorded)
	if err == nil {
		err = json.Unmarshal(data, &volumes)
	}
	if err != nil && !*record {
		t.Fatal(err)
	}
	for _, cloud := range hullcheck.Clouds {
		for _, n := range []int{20, 300, 20000} {
			name, points := fmt.Sprintf("%s/%d", cloud.Name, n), cloud.Points(n, 7)
			if *record {
				volumes[name] = qhullVolume(t, points)
			}
			if got, want := mustBuild(t, points, hull.Options{}).Volume(), volumes[name]; !(math.Abs(got-want) <= 1e-9*want) {
				t.Errorf("%s: volume %.12g, and Qhull's is %.12g", name, got, want)
			}
		}
	}
	if *record {
		if data, err = json.MarshalIndent(volumes, "", "  "); err == nil {
			err = os.WriteFile(recorded, append(data, '\n'), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func qhullVolume(t *testing.T, points [][3]float32) (volume float64) {
	input := fmt.Appendf(nil, "3\n%d\n", len(points))
	for _, p := range points {
		input = fmt.Appendln(input, float64(p[0]), float64(p[1]), float64(p[2]))
	}
	cmd := exec.Command("qconvex", "FS")
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err == nil {
		var skip float64
		_, err = fmt.Sscan(string(out), &skip, &skip, &skip, &volume)
	}
	if err != nil {
		t.Fatal(err)
	}
	return volume
}
