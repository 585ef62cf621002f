package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

// editSidecar opens a scene for change, which saves it. It starts again if another command has saved first.
func editSidecar(cmd *cobra.Command, flags *sceneFlags, scene string, change func(*edit.Session) error) error {
	opts, err := flags.forPipeline()
	if err != nil {
		return err
	}
	defer finishRemote(cmd, opts, scene)
	return edit.Retry(cmd.Context(), func() error {
		s := edit.Open(cmd.Context(), scene, flags.choices.Project, opts)
		defer func() { s.Close() }()
		if err := checkEditable(cmd, s); err != nil {
			return err
		}
		return change(s)
	})
}

func checkEditable(cmd *cobra.Command, s *edit.Session) error {
	if s.Published == nil || s.Project.Broken || s.Level.Authored.HasBrokenSidecar() {
		return errors.Join(showDiagnostics(cmd, s.Problems()), errReported)
	}
	return nil
}

// editRequest is one run of set or unset.
type editRequest struct {
	cmd     *cobra.Command
	flags   *sceneFlags
	query   string
	changes []edit.Change
}

// fileEdit is a request's share of one sidecar. A level in several files has one for each.
type fileEdit struct {
	scene   string
	paths   []string // as the file has them
	session *edit.Session

	changed  []string // those of paths whose settings now differ
	outdated []author.PathUse
	warnings diag.List // that the edit has caused
}

// apply makes the changes to every file before it saves any, so that a refusal writes nothing.
func (r *editRequest) apply(s *edit.Session) error {
	var problems diag.List
	nodes := explain.Select(s.Result, r.query, &problems)
	if nodes == nil {
		return showDiagnostics(r.cmd, problems)
	}
	isGlob := explain.IsGlob(s.Result, r.query)
	if len(nodes) > 1 && slices.ContainsFunc(r.changes, setsID) {
		return fmt.Errorf("%q matches %d nodes, which cannot share an ID; name one", r.query, len(nodes))
	}
	files := splitByFile(s, nodes)
	for _, file := range files {
		if file.session == nil {
			file.session = edit.Open(r.cmd.Context(), file.scene, r.flags.choices.Project, s.Options)
			defer func() { file.session.Close() }()
		}
		if err := r.change(file); err != nil {
			return err
		}
	}
	return r.save(files, isGlob, len(nodes))
}

// save writes the files, and says what has changed in them.
func (r *editRequest) save(files []*fileEdit, isGlob bool, matched int) error {
	out := bufio.NewWriter(r.cmd.OutOrStdout())
	defer out.Flush() // what was saved is told, even if a later file fails
	changed := 0
	var remarks []string
	var warnings diag.List
	for _, file := range files {
		if !isGlob && file.session.Dirty() {
			file.changed = file.paths // tidying counts too
		}
		if err := file.session.Save(); err != nil {
			return err
		}
		listTidied(r.cmd.ErrOrStderr(), file.outdated)
		file.list(out, "Updated", file.changed)
		remarks = append(remarks, file.session.Remarks()...)
		changed += len(file.changed)
		warnings.Join(file.warnings)
	}
	if isGlob {
		fmt.Fprintf(out, "%q matches %s: %d changed\n", r.query, text.Count(matched, "node"), changed)
	} else if changed == 0 {
		files[0].list(out, "Unchanged", files[0].paths)
	}
	err := out.Flush()
	for _, remark := range remarks { // scripts read standard output as a list of what changed
		fmt.Fprintln(r.cmd.ErrOrStderr(), text.Safe(remark))
	}
	return cmp.Or(err, showDiagnostics(r.cmd, warnings))
}

func setsID(c edit.Change) bool { return c.Key == keys.ID.Path && !c.Unset }

// splitByFile sorts nodes by the sidecar that holds their settings. Only the session's own has a session yet.
func splitByFile(s *edit.Session, nodes []int32) (files []*fileEdit) {
	level := s.Level.Authored
	byName := map[string]*fileEdit{}
	for _, node := range nodes {
		part := level.FileOf(node)
		if byName[part.Name] == nil {
			file := &fileEdit{scene: part.Path()}
			if part.Name == s.Subject().Name {
				file.session = s
			}
			byName[part.Name] = file
			files = append(files, file)
		}
		byName[part.Name].paths = append(byName[part.Name].paths, level.OwnPath(node))
	}
	return files
}

// change edits one file's session, and shows why if that is refused.
func (r *editRequest) change(file *fileEdit) error {
	s := file.session
	if err := checkEditable(r.cmd, s); err != nil {
		return err
	}
	nodes, err := file.nodes()
	if err != nil {
		return err
	}
	before := file.written()
	known := identities(s.Diagnostics)
	file.outdated = s.Subject().Own.OutdatedPaths()
	err = s.Edit(r.cmd.Context(), nodes, r.changes, true)
	if refused, ok := errors.AsType[*edit.Refused](err); ok {
		return r.refuse(s, refused.Problems)
	} else if err != nil {
		return err
	}
	if misspelled := r.misspelled(s); !s.CanUndo() && misspelled != nil {
		return r.refuse(s, misspelled)
	}
	for i, after := range file.written() {
		if !slices.Equal(before[i], after) {
			file.changed = append(file.changed, file.paths[i])
		}
	}
	for _, d := range s.Diagnostics {
		if d.Code.Severity == diag.Warning && !known[d.Identity()] {
			file.warnings = append(file.warnings, d)
		}
	}
	return nil
}

func identities(diags diag.List) map[diag.Identity]bool {
	known := map[diag.Identity]bool{}
	for _, d := range diags {
		known[d.Identity()] = true
	}
	return known
}

// misspelled returns the errors for keys that do not exist. Removing such a key causes none by itself.
func (r *editRequest) misspelled(s *edit.Session) (problems diag.List) {
	declared := s.Project.Scripts.Declared
	for _, c := range r.changes {
		if k, _ := keys.Entity.Lookup(c.Key, declared); k == nil {
			problems.Join(keys.Entity.Misspelled(c.Key, declared))
		}
	}
	return problems
}

// refuse shows the problems of an edit. One that a glob repeats for many nodes is shown for the first.
func (r *editRequest) refuse(s *edit.Session, problems diag.List) error {
	var distinct diag.List
	isShown := map[string]bool{}
	for _, d := range problems {
		d.Place = diag.Place{File: s.Scene} // the lines were never written
		if !isShown[d.Message] {
			isShown[d.Message] = true
			distinct = append(distinct, d)
		}
	}
	return showDiagnostics(r.cmd, distinct)
}

// nodes returns the nodes of the paths in the file's own session.
func (f *fileEdit) nodes() (nodes []int32, _ error) {
	part := f.session.Subject()
	for _, path := range f.paths {
		if path == "" { // the root of a part, which the session refuses with its reason
			nodes = append(nodes, part.First-1)
			continue
		}
		node, ok := part.Own.Find(path)
		if !ok {
			return nil, fmt.Errorf("%s no longer has the node %q", f.scene, path)
		}
		nodes = append(nodes, part.First+node)
	}
	return nodes, nil
}

// written returns what the sidecar sets on each path, as sorted lines of text.
func (f *fileEdit) written() [][]string {
	scene := f.session.Subject().Own
	lines := make([][]string, len(f.paths))
	for i, path := range f.paths {
		node, ok := scene.Find(path)
		if !ok {
			continue
		}
		for _, setting := range scene.Settings(node) {
			if setting.Origin.Layer == keys.FromSidecar {
				lines[i] = append(lines[i], setting.Path()+"="+setting.Key.Type.Format(setting.Value))
			}
		}
		slices.Sort(lines[i])
	}
	return lines
}

func (f *fileEdit) list(w io.Writer, verb string, paths []string) {
	for _, path := range paths {
		fmt.Fprintf(w, "%s %s in %s\n", verb, text.Safe(path), text.Safe(f.session.SidecarPath()))
	}
}
