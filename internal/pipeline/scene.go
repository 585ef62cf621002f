package pipeline

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/build/motion"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/navigate"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Scene is what each stage has made of a level, or of one of its prefabs.
type Scene struct {
	Authored *author.Scene
	Resolved *resolve.Scene
	Identity *identify.Result
	Built    *build.Scene
	Motion   *motion.Scene
	Cooked   *cook.Scene

	layout *check.Layout // for Revise

	// diags are those of the stages after author. They are kept apart, since each scene silences its own.
	diags      diag.List
	incomplete bool // there have been errors, so entities may be missing
}

type sceneList []*Scene

func newScenes(authored *author.Result) (scenes sceneList) {
	for _, scene := range authored.Scenes {
		scenes = append(scenes, &Scene{Authored: scene})
	}
	return scenes
}

func (s *Scene) forCook(r *Result) cook.Input {
	return cook.Input{
		Authored: s.Authored,
		Resolved: s.Resolved,
		Identity: s.Identity,
		Built:    s.Built,
		Asked:    r.opts.Cook,
		Cache:    r.builder,
		Workers:  r.opts.Build.Workers,
	}
}

func (scenes sceneList) forDebris() (in []debris.Scene) {
	for _, s := range scenes {
		in = append(in, debris.Scene{Authored: s.Authored, Resolved: s.Resolved, Built: s.Built, Diagnostics: &s.diags})
	}
	return in
}

func (scenes sceneList) forAssembly() (in []assemble.Scene) {
	for _, s := range scenes {
		in = append(in, assemble.Scene{
			Authored: s.Authored,
			Resolved: s.Resolved,
			Identity: s.Identity,
			Cooked:   s.Cooked,
			Motion:   s.Motion,
		})
	}
	return in
}

func (scenes sceneList) haveErrors() bool {
	return slices.ContainsFunc(scenes, func(s *Scene) bool { return s.incomplete || s.diags.Fails(false) })
}

func (s *Scene) forNavigation(r *Result, published *sceneconfig.Scene) navigate.Input {
	in := navigate.Input{
		Authored:  s.Authored,
		Resolved:  s.Resolved,
		Identity:  s.Identity,
		Published: published,
		Workers:   r.opts.Build.Workers,
	}
	if r.builder.HasCache() {
		in.Cache = r.builder
	}
	return in
}

func (s *Scene) forCheck(workers *parallel.Workers) check.Input {
	return check.Input{
		Authored:   s.Authored,
		Resolved:   s.Resolved,
		Built:      s.Built,
		Cooked:     s.Cooked,
		Incomplete: s.incomplete,
		Workers:    workers,
	}
}
