package ledger

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/sys/parallel"
)

const (
	// gapBytes is the most that is read in vain to spare a system call.
	gapBytes = 8 << 10
	// taskBytes is about how much of a file one worker takes at a time.
	taskBytes = 4 << 20
)

var blocks = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// Unchanged reports whether every file is as its entry says. Any error, and any
// entry that makes no sense, counts as a change.
func Unchanged(entries []Entry, workers *parallel.Workers) bool {
	var tasks []Entry
	for _, e := range entries {
		if sizeOf(e.Path) != e.Size || e.Target != "" && targetOf(e.Path) != e.Target || len(e.Spans)%spanBytes != 0 || e.Size < 0 && len(e.Spans) > 0 {
			return false
		}
		for len(e.Spans) > 0 {
			end := 0
			for bytes := int64(0); end < len(e.Spans) && bytes < taskBytes; end += spanBytes {
				s := unpack(e.Spans[end:])
				if s.offset < 0 || s.length <= 0 || s.length > blockBytes || s.offset > e.Size-s.length {
					return false
				}
				bytes += s.length
			}
			tasks, e.Spans = append(tasks, Entry{Path: e.Path, Spans: e.Spans[:end]}), e.Spans[end:]
		}
	}
	var changed atomic.Bool
	workers.Each(len(tasks), func(i int) {
		if !changed.Load() && !holds(tasks[i].Path, tasks[i].Spans) {
			changed.Store(true)
		}
	})
	return !changed.Load()
}

// holds reports whether a file has the packed spans. It reads neighbours together.
func holds(path string, spans []byte) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	block := blocks.Get().(*[blockBytes]byte)
	defer blocks.Put(block)
	for len(spans) > 0 {
		from := unpack(spans).offset
		to, end := from, 0
		for ; end < len(spans); end += spanBytes {
			s := unpack(spans[end:])
			if s.offset < from || s.offset-to > gapBytes || s.offset+s.length-from > blockBytes {
				break
			}
			to = max(to, s.offset+s.length)
		}
		if n, _ := f.ReadAt(block[:to-from], from); int64(n) != to-from {
			return false
		}
		for at := 0; at < end; at += spanBytes {
			if s := unpack(spans[at:]); xxh3.Hash128(block[s.offset-from:][:s.length]) != s.sum {
				return false
			}
		}
		spans = spans[end:]
	}
	return true
}
