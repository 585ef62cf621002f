package publish

import (
	"fmt"
	"slices"
	"time"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

// Result is the outcome of a run. Later releases add fields to the types here, so name the fields in a literal.
type Result struct {
	// OK says that there is no error and, with Strict, no warning.
	OK          bool
	Scenes      []Scene
	Diagnostics []Diagnostic // in file order
	// Removed names the scenes that are gone, whose output was removed.
	Removed []string
}

// Scene is what happened to one scene. Its JSON is that of the command's report.
type Scene struct {
	Path string `json:"scene"`
	OK   bool   `json:"ok"`
	// Output is the published NAME.scene.json, for sceneconfig.Load. It is empty if nothing was published.
	Output  string `json:"output,omitempty"`
	Changed bool   `json:"changed,omitempty"` // a published file differs from before
	Bytes   int64  `json:"bytes,omitempty"`   // of the published files together

	Entities  int `json:"entities"`
	Colliders int `json:"colliders"`
	Shapes    int `json:"shapes"`
	// Built, Cached and Reused count the shapes that came from meshes. A cached one is from
	// an earlier run, and a reused one was built in this run, for an equal mesh.
	Built     int         `json:"built"`
	Cached    int         `json:"cached"`
	Reused    int         `json:"reused,omitempty"`
	Generated []Generated `json:"generated,omitempty"` // see Options.Measure
	Cooked    *Cooked     `json:"cooked,omitempty"`    // nil if cooking is off

	// Inputs are the files that decide the result. Some, such as a sidecar, may not exist.
	Inputs []string      `json:"-"`
	Took   time.Duration `json:"-"`
}

// Generated describes the colliders that share one fit to a mesh.
type Generated struct {
	// Node is the path of the one with the largest error for its tolerance. The rest is about that one.
	Node      string  `json:"node"`
	Name      string  `json:"name,omitempty"`
	Prefab    string  `json:"prefab,omitempty"`
	Instances int     `json:"instances"`
	Requested string  `json:"requested"`
	Type      string  `json:"type"`
	Parts     int     `json:"parts"`
	Boxes     int     `json:"boxes,omitempty"` // among the parts of a decomposition, as are the next two
	Spheres   int     `json:"spheres,omitempty"`
	Capsules  int     `json:"capsules,omitempty"`
	Vertices  int     `json:"vertices,omitempty"`
	Triangles int     `json:"triangles,omitempty"`
	Error     float32 `json:"error"`     // in metres
	Tolerance float32 `json:"tolerance"` // in metres
}

// Severity says whether a problem stops a publish.
type Severity uint8

// An Error stops a publish, a Warning does with Options.Strict, and a Note never does.
const (
	Error   = Severity(diag.Error)
	Warning = Severity(diag.Warning)
	Note    = Severity(diag.Note)
)

func (s Severity) String() string { return diag.Severity(s).String() }

// Diagnostic is one problem. Its fields may hold any text that a scene does.
type Diagnostic struct {
	Severity Severity
	Code     string // one of docs/diagnostics.md
	// The place is a line and column from 1, a JSON pointer, or the whole file.
	File         string
	Line, Column int
	Pointer      string
	Entity       string // a node's path, when the problem has one
	Message      string
	Hint         string // how to fix it
}

// String returns the problem on one line that is safe for a terminal.
func (d Diagnostic) String() string {
	place := diag.Place{File: d.File, Line: d.Line, Column: d.Column, Pointer: d.Pointer}
	message := d.Message
	if d.Entity != "" {
		message = d.Entity + ": " + message
	}
	return text.Safe(fmt.Sprintf("%s: %s: %s [%s]", place, d.Severity, message, d.Code))
}

func newResult(report batch.Report, strict bool) *Result {
	result := &Result{OK: !report.Diagnostics.Fails(strict), Scenes: []Scene{}, Removed: report.Removed}
	for _, s := range report.Scenes {
		result.Scenes = append(result.Scenes, newScene(s))
	}
	for _, d := range report.Diagnostics {
		result.Diagnostics = append(result.Diagnostics, Diagnostic{
			Severity: Severity(d.Code.Severity),
			Code:     d.Code.Name,
			File:     d.File,
			Line:     d.Line,
			Column:   d.Column,
			Pointer:  d.Pointer,
			Entity:   d.Entity,
			Message:  d.Message,
			Hint:     d.Hint,
		})
	}
	return result
}

func newScene(s batch.Summary) Scene {
	scene := Scene{
		Path:      s.Scene,
		OK:        s.OK,
		Output:    s.Output,
		Changed:   s.Changed,
		Bytes:     s.Bytes,
		Entities:  s.Entities,
		Colliders: s.Colliders,
		Shapes:    s.Shapes,
		Built:     s.Built,
		Cached:    s.Cached,
		Reused:    s.Reused,
		Inputs:    s.Inputs,
		Took:      s.Took,
	}
	if s.Cooked != nil {
		scene.Cooked = newCooked(s.Cooked)
	}
	for _, g := range s.Generated {
		scene.Generated = append(scene.Generated, Generated(g))
	}
	return scene
}

// err quotes the first problem that failed the run.
func (r *Result) err(strict bool) error {
	first := slices.IndexFunc(r.Diagnostics, func(d Diagnostic) bool {
		return d.Severity == Error || strict && d.Severity == Warning
	})
	if first < 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrFailed, r.Diagnostics[first])
}
