package main

import (
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
)

// scenePair is the two files of one scene. One is empty where the scene is in only one of two folders.
type scenePair struct {
	name          string // empty unless folders are compared
	before, after string
}

// pairScenes returns what two arguments ask to compare. A folder beside a file stands for its file of that name.
func pairScenes(before, after string, diags *diag.List) []scenePair {
	switch {
	case isFolder(before) && isFolder(after):
		return pairFolders(before, after, diags)
	case isFolder(before):
		before = counterpart(before, after, diags)
	case isFolder(after):
		after = counterpart(after, before, diags)
	}
	if *diags != nil {
		return nil
	}
	return []scenePair{{before: before, after: after}}
}

// counterpart returns the file in a folder that has the name of another.
func counterpart(folder, other string, diags *diag.List) string {
	if !isPublished(other) && loadPublished(other, diags) == nil { // such as a source file, or a misspelled folder
		return ""
	}
	return filepath.Join(folder, filepath.Base(other))
}

func pairFolders(before, after string, diags *diag.List) (pairs []scenePair) {
	was, is := scenesToCompare(before, diags), scenesToCompare(after, diags)
	if was == nil || is == nil {
		return nil
	}
	files := slices.Concat(was, is)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		pair := scenePair{name: strings.TrimSuffix(file, write.SceneEnding)}
		if slices.Contains(was, file) {
			pair.before = filepath.Join(before, file)
		}
		if slices.Contains(is, file) {
			pair.after = filepath.Join(after, file)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// scenesToCompare refuses a folder without published scenes, which would pass every check of what broke.
func scenesToCompare(folder string, diags *diag.List) []string {
	files := publishedIn(folder)
	if files != nil {
		return files
	}
	fix := "name a folder that `ksbuild publish` wrote, such as build"
	if file := filepath.Join(folder, project.FileName); isFile(file) {
		var ignored diag.List // only its output folder matters
		fix = "this is the project; name the folder that it publishes to, " + project.Load(file, &ignored).Output()
	}
	diags.Add(diag.NoScenes, diag.Place{File: folder}, "the folder holds no NAME.scene.json").Fix("%s", fix)
	return nil
}
