package write

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/store/atomicfile"
)

// manifest lists the scenes that were published to a folder.
//
// A scene must be on record before its files are in place, and to write the whole list
// for each of n scenes would cost n squared. So only the first change replaces the file.
// Later ones are appended to a journal, which save folds into it. After a kill the next
// publish does that.
type manifest struct {
	Scenes map[string]string `json:"scenes"`          // from a scene's name to its entry's Path
	Roots  map[string]string `json:"roots,omitempty"` // and to its Root, unless that is empty

	dir       string
	spellings map[string][]string // from a name in lower case to the names that are listed
	saved     bool                // the file has been replaced since it was read
	journaled bool                // there is a journal on disk
}

// entry says which scene has a name in the folder.
type entry struct {
	Name string `json:"name"`
	Path string `json:"path"`           // see Source
	Root string `json:"root,omitempty"` // see location.rootName
}

// readManifest gives an empty manifest for one that cannot be read.
func readManifest(dir string) *manifest {
	m := &manifest{dir: dir, spellings: map[string][]string{}}
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil || json.Unmarshal(data, m) != nil || m.Scenes == nil {
		m.Scenes, m.Roots = map[string]string{}, nil
	}
	if m.Roots == nil {
		m.Roots = map[string]string{}
	}
	for name := range m.Scenes {
		lower := strings.ToLower(name)
		m.spellings[lower] = append(m.spellings[lower], name)
	}
	return m
}

// replayJournal takes in the changes of a run that did not get to save them.
func (m *manifest) replayJournal() {
	data, err := os.ReadFile(filepath.Join(m.dir, journalName))
	m.journaled = err == nil
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) == nil && e.Name != "" { // a line that was cut short promised nothing
			m.put(e)
		}
	}
}

func (m *manifest) entry(name string) entry {
	return entry{Name: name, Path: m.Scenes[name], Root: m.Roots[name]}
}

// namesakes returns the entries that have a name, in any case, sorted.
func (m *manifest) namesakes(name string) (entries []entry) {
	for _, other := range slices.Sorted(slices.Values(m.spellings[strings.ToLower(name)])) {
		entries = append(entries, m.entry(other))
	}
	return entries
}

func (m *manifest) remove(name string) {
	delete(m.Scenes, name)
	delete(m.Roots, name)
	lower := strings.ToLower(name)
	m.spellings[lower] = slices.DeleteFunc(m.spellings[lower], func(other string) bool { return other == name })
}

// put lists a scene, in memory.
func (m *manifest) put(e entry) {
	// Where case is ignored, a namesake's files are the new scene's too, so they must not be removed later.
	for _, other := range m.namesakes(e.Name) {
		m.remove(other.Name)
	}
	m.Scenes[e.Name] = e.Path
	if e.Root != "" {
		m.Roots[e.Name] = e.Root
	}
	m.spellings[strings.ToLower(e.Name)] = []string{e.Name}
}

// record lists a scene, on disk.
func (m *manifest) record(e entry) error {
	before := m.namesakes(e.Name)
	if slices.Equal(before, []entry{e}) {
		return nil
	}
	m.put(e)
	var err error
	if m.saved {
		err = m.appendToJournal(e)
	} else {
		err = m.save()
	}
	if err != nil {
		m.remove(e.Name)
		for _, old := range before {
			m.put(old)
		}
	}
	return err
}

func (m *manifest) appendToJournal(e entry) error {
	file, err := os.OpenFile(filepath.Join(m.dir, journalName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	m.journaled = true
	line, _ := json.Marshal(e) // only strings
	// The newline comes first, to end a line that a full disk has cut short.
	_, err = file.Write(append([]byte("\n"), line...))
	return errors.Join(err, file.Sync(), file.Close())
}

// save replaces the file, and then removes the journal.
func (m *manifest) save() error {
	data, _ := json.MarshalIndent(m, "", " ") // maps of strings
	staged, err := atomicfile.Stage(filepath.Join(m.dir, manifestName), text(append(data, '\n')))
	if err != nil {
		return err
	}
	if err := staged.Commit(); err != nil {
		return err
	}
	m.saved = true
	if m.journaled {
		atomicfile.SyncRenames(staged)
		m.journaled = os.Remove(filepath.Join(m.dir, journalName)) != nil
	}
	return nil
}
