package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"ksbuild/hull"
	"ksbuild/internal/testkit/hullcheck"
)

func init() { suites["hull"] = hullSuite }

// Each side repeats a case for hullBudget, at least once, in each of hullRounds
// turns. Its best time counts. A case slower than hullSlow gets one turn.
const (
	hullBudget = 40 * time.Millisecond
	hullRounds = 3
	hullSlow   = 3 * time.Second
)

type hullCase struct {
	name   string
	points [][3]float32
}

// hullPeer is a program that times another library.
type hullPeer struct {
	name, needs string
	compile     []string
	// slack is how far its volume may be from ours. Bullet snaps points to a grid of about 10,000 steps.
	slack float64
}

var hullPeers = []hullPeer{
	{"Qhull", "gcc and libqhull-dev", []string{"gcc", "bench/peers/qhull.c", "-lqhullstatic_r", "-lm"}, 1e-9},
	{"Bullet", "g++ and libbullet-dev", []string{"g++", "bench/peers/bullet.cpp", "-I/usr/include/bullet", "-lLinearMath"}, 2e-3},
}

// hullSuite times hull.Build beside each peer, and checks that their volumes agree.
func hullSuite(e env) ([]row, error) {
	props, err := e.props()
	if err != nil {
		return nil, err
	}
	cases := hullCases(props)
	var rows []row
	for _, peer := range hullPeers {
		program := filepath.Join(e.tmp, peer.name)
		if out, err := exec.Command(peer.compile[0], append(peer.compile[1:], "-O2", "-o", program)...).CombinedOutput(); err != nil {
			return rows, fmt.Errorf("%s needs %s: %w\n%s", peer.name, peer.needs, err, out)
		}
		var logOurs, logPeer float64
		var worst row
		for _, c := range cases {
			ours, theirs, err := c.race(peer, program)
			if err != nil {
				return rows, fmt.Errorf("%s, against %s: %w", c.name, peer.name, err)
			}
			r := hullRow(fmt.Sprintf("hull against %s: %s, %d points", peer.name, c.name, len(c.points)), ours, theirs)
			if worst.value == 0 || r.value < worst.value {
				worst = r
			}
			r.isDetail = true
			rows = append(rows, r)
			logOurs, logPeer = logOurs+math.Log(ours), logPeer+math.Log(theirs)
		}
		n := float64(len(cases))
		mean := hullRow(fmt.Sprintf("hull against %s, geometric mean of %d cases", peer.name, len(cases)), math.Exp(logOurs/n), math.Exp(logPeer/n))
		worst.name += " (the worst case)"
		rows = append(rows, mean, worst)
	}
	return rows, nil
}

func hullRow(name string, ours, peer float64) row {
	return row{name: name, ours: fmt.Sprintf("%.3f ms", ours*1e3), peer: fmt.Sprintf("%.3f ms", peer*1e3), value: peer / ours, unit: asFast}
}

func hullCases(props []prop) []hullCase {
	var cases []hullCase
	for _, cloud := range []hullcheck.Cloud{hullcheck.Cube, hullcheck.Sphere} {
		for n := 100; n <= 1_000_000; n *= 10 {
			cases = append(cases, hullCase{cloud.Name, cloud.Points(n, 1)})
		}
	}
	for _, p := range props {
		cases = append(cases, hullCase{p.name, p.mesh.Vertices})
	}
	return cases
}

// race returns the best time of each side, in seconds.
func (c hullCase) race(peer hullPeer, program string) (ours, theirs float64, err error) {
	data, err := binary.Append(nil, binary.NativeEndian, c.points)
	if err != nil {
		return 0, 0, err
	}
	input := program + ".points"
	if err := os.WriteFile(input, data, 0o600); err != nil {
		return 0, 0, err
	}
	ours, theirs = math.Inf(1), math.Inf(1)
	for range hullRounds {
		var h *hull.Hull
		for spent := time.Duration(0); spent < hullBudget; {
			start := time.Now()
			if h, err = hull.Build(c.points, hull.Options{}); err != nil {
				return 0, 0, err
			}
			took := time.Since(start)
			spent, ours = spent+took, min(ours, took.Seconds())
		}
		took, volume, err := twoNumbers(exec.Command(program, input, fmt.Sprint(hullBudget.Seconds())))
		if err != nil {
			return 0, 0, err
		}
		if math.Abs(h.Volume()-volume) > peer.slack*volume {
			return 0, 0, fmt.Errorf("our volume is %g and the peer's is %g", h.Volume(), volume)
		}
		if theirs = min(theirs, took); took > hullSlow.Seconds() {
			break
		}
	}
	return ours, theirs, nil
}
