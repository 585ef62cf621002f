package main

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// lobby runs a match in real time, and connects its players through WebSockets.
type lobby struct {
	mu       sync.Mutex
	match    *match
	outboxes map[*player]chan snapshot
}

func newLobby(m *match) *lobby {
	return &lobby{match: m, outboxes: map[*player]chan snapshot{}}
}

// run ticks until the match fails.
func (l *lobby) run() error {
	room := l.match.world.Room()
	ticker := time.NewTicker(time.Second / time.Duration(room.FrameRate))
	for frame := 1; ; frame++ {
		<-ticker.C
		if err := l.tick(frame%room.FramesPerSync == 0); err != nil {
			return err
		}
	}
}

func (l *lobby) tick(isSync bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.match.tick(); err != nil || !isSync {
		return err
	}
	state := l.match.takeSnapshot()
	for p, outbox := range l.outboxes {
		state.You = p.body.ID()
		select {
		case outbox <- state:
		default: // a slow client misses this one
		}
	}
	return nil
}

func (l *lobby) join() (*player, chan snapshot, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, err := l.match.join()
	if err != nil {
		return nil, nil, err
	}
	l.outboxes[p] = make(chan snapshot, 8)
	return p, l.outboxes[p], nil
}

func (l *lobby) leave(p *player) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.outboxes, p)
	p.hasLeft = true
}

// ServeHTTP plays one player until the connection ends.
func (l *lobby) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // the player is gone either way
	p, outbox, err := l.join()
	if err != nil {
		_ = socket.Close(websocket.StatusTryAgainLater, err.Error())
		return
	}
	defer l.leave(p)

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go send(ctx, socket, outbox)
	for {
		var in input
		if wsjson.Read(ctx, socket, &in) != nil {
			return
		}
		l.mu.Lock()
		p.receive(in)
		l.mu.Unlock()
	}
}

func send(ctx context.Context, socket *websocket.Conn, outbox <-chan snapshot) {
	for {
		select {
		case <-ctx.Done():
			return
		case state := <-outbox:
			if wsjson.Write(ctx, socket, state) != nil {
				return
			}
		}
	}
}
