package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
)

// sceneOf returns the scene of a command whose only argument is one. It may be left out,
// or be a folder, where that leaves no choice.
func sceneOf(cmd *cobra.Command, args []string, projectFile string) (string, error) {
	if len(args) == 1 && !isFolder(args[0]) {
		return args[0], nil
	}
	plan := batch.NewPlan(args, projectFile)
	switch choices := plan.Choices(); len(choices) {
	case 0:
		return "", noScene(cmd, plan, args)
	case 1:
		return choices[0], nil
	default:
		return "", chooseAmong(choices)
	}
}

// cutScene takes the scene from the front of a command's arguments, or finds it if it is left out.
func cutScene(cmd *cobra.Command, args []string, projectFile string) (scene string, rest []string, _ error) {
	// Importers name nodes after their files, so in `set chair.glb mass=2` the ending alone says nothing.
	hasRoomForScene := len(args) > 2
	mayBeScene := isFile(args[0]) || project.HasSceneEnding(args[0])
	if isSceneFile(args[0]) || hasRoomForScene && mayBeScene {
		return args[0], args[1:], nil
	}
	scene, err := sceneOf(cmd, nil, projectFile)
	return scene, args, err
}

// cutSceneBefore is cutScene for a command that takes a fixed count of other arguments. missing says what they are.
func cutSceneBefore(cmd *cobra.Command, args []string, count int, missing string) (string, []string, error) {
	if len(args) > count {
		scene, err := sceneOf(cmd, args[:1], "")
		return scene, args[1:], err
	}
	if isSceneFile(args[0]) {
		return "", nil, usagef("%s", missing)
	}
	scene, err := sceneOf(cmd, nil, "")
	return scene, args, err
}

// publishedSceneOf is sceneOf for a command that reads what publish wrote.
func publishedSceneOf(cmd *cobra.Command, args []string) (string, error) {
	if len(args) == 1 && !isFolder(args[0]) {
		return args[0], nil
	}
	var choices []string
	if len(args) == 1 {
		for _, name := range publishedIn(args[0]) {
			choices = append(choices, filepath.Join(args[0], name))
		}
		if choices == nil {
			return "", usagef("%s holds no NAME.scene.json; name a folder that `ksbuild publish` wrote", args[0])
		}
	} else {
		plan := batch.NewPlan(nil, "")
		for _, scene := range plan.Choices() {
			proj, _ := project.Of(scene, "") // only its output folder matters
			choices = append(choices, outputOf(scene, proj))
		}
		if choices == nil {
			return "", noScene(cmd, plan, nil)
		}
	}
	if len(choices) > 1 {
		return "", chooseAmong(choices)
	}
	return choices[0], nil
}

// anySceneOf is sceneOf for a command that also reads what publish wrote. A folder's source files go first.
func anySceneOf(cmd *cobra.Command, args []string, projectFile string) (string, error) {
	hasPublished := len(args) == 1 && publishedIn(args[0]) != nil
	if hasPublished && batch.NewPlan(args, projectFile).Choices() == nil {
		return publishedSceneOf(cmd, args)
	}
	return sceneOf(cmd, args, projectFile)
}

// publishedIn returns the names of the published scenes in a folder, sorted.
func publishedIn(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "*"+write.SceneEnding) // the pattern is valid
	return names
}

func chooseAmong(scenes []string) error {
	return usagef("there are %d scenes, so name one: %s", len(scenes), text.Or(scenes))
}

// noScene says why a search of some folders or, with none, of the project found nothing.
func noScene(cmd *cobra.Command, plan *batch.Plan, folders []string) error {
	// A broken project file lists no scenes, and is the thing to mend.
	causes := slices.DeleteFunc(plan.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.NoScenes })
	if causes.Fails(false) {
		return showDiagnostics(cmd, causes)
	}
	if len(plan.Exports) > 0 {
		return usagef("name a scene; %s is an export of ksbuild's, so it is not taken for a level", plan.Exports[0])
	}
	where := "here"
	if len(folders) > 0 {
		where = "in " + folders[0]
	} else if plan.Whole != nil {
		where = "that " + plan.Whole.File + " lists"
	}
	return usagef("name a scene; there is no .glb or .gltf file %s", where)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isSceneFile(path string) bool { return project.HasSceneEnding(path) && isFile(path) }

// isPublished reports whether a scene's argument is what publish wrote.
func isPublished(path string) bool { return hasEnding(path, ".json") }

func hasEnding(path, ending string) bool { return strings.EqualFold(filepath.Ext(path), ending) }
