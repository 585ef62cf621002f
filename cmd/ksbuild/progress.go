package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// progress draws one line on a terminal, once a run has lasted long enough to need it.
type progress struct {
	w     io.Writer
	mu    sync.Mutex
	text  string
	drawn bool
	timer *time.Timer // nil while no run is going on
}

// start does nothing if a run is going on already.
func (p *progress) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil && isTerminal(p.w) {
		p.text = "Reading"
		p.timer = time.AfterFunc(300*time.Millisecond, p.draw)
	}
}

func (p *progress) shapes(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = "Finishing"
	if done < total {
		p.text = fmt.Sprintf("Building shapes: %d of %d", done, total)
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		fmt.Fprintf(p.w, "\r\x1b[K%s...", p.text)
		p.drawn = true
		p.timer.Reset(100 * time.Millisecond)
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
	p.timer = nil
	p.drawn = false
}
