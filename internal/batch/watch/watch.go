// Package watch says when any of some files has changed and is quiet again.
package watch

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long a file must be left alone. An exporter writes in bursts.
const quiet = 150 * time.Millisecond

// Watcher watches the folders of files, so it also sees a file that is renamed into place or does not exist yet.
type Watcher struct {
	// Changed gets one value for any number of changes that nobody has received yet.
	Changed <-chan struct{}

	notify *fsnotify.Watcher
	mu     sync.Mutex
	files  map[string]bool
}

// New returns a watcher of no files.
func New() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	changed := make(chan struct{}, 1)
	w := &Watcher{Changed: changed, notify: notify}
	go w.run(changed)
	return w, nil
}

// Set replaces the files to watch.
func (w *Watcher) Set(files []string) {
	set := map[string]bool{}
	for _, file := range files {
		target, _ := filepath.EvalSymlinks(file) // a missing file has none
		for _, path := range []string{file, target} {
			if path == "" {
				continue
			}
			// A folder that is missing is watched for, in the nearest one that is not.
			for path, _ = filepath.Abs(path); !set[path]; path = filepath.Dir(path) {
				set[path] = true
				if w.notify.Add(filepath.Dir(path)) == nil {
					break
				}
			}
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files = set
}

// Close stops the watcher.
func (w *Watcher) Close() error { return w.notify.Close() }

func (w *Watcher) wants(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.files[event.Name]
}

func (w *Watcher) run(changed chan<- struct{}) {
	var due <-chan time.Time
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			} else if w.wants(event) {
				due = time.After(quiet)
			}
		case err := <-w.notify.Errors:
			if err != nil { // events were lost
				due = time.After(quiet)
			}
		case <-due:
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}
}
