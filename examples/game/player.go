package main

import (
	"math"

	"ksbuild/world"
)

// web/prediction.js walks by the same rules. Speeds are in metres a second.
const (
	walkSpeed = 5
	jumpSpeed = 5
	eyeHeight = 0.7 // above the avatar's middle
)

// The lengths of a player's queue of inputs, in frames. One is played in a frame, so sending more gains nothing.
const (
	usualQueue   = 4
	longestQueue = 30
)

type player struct {
	body    *world.Body
	score   int
	hasLeft bool

	queue  []input
	played int // the sequence of this frame's input

	rise       float64
	isGrounded bool
}

func (p *player) receive(in input) {
	if len(p.queue) < longestQueue {
		p.queue = append(p.queue, in)
	}
}

// nextInput takes one input from the queue. Without one, the player stands or falls.
func (p *player) nextInput() (in input) {
	// A backlog is lag, so it is worked off while the player asks for nothing.
	for len(p.queue) > usualQueue && p.queue[0] == (input{Sequence: p.queue[0].Sequence}) {
		p.queue = p.queue[1:]
	}
	if len(p.queue) > 0 {
		in, p.queue = p.queue[0], p.queue[1:]
	}
	p.played = in.Sequence
	return in
}

func (p *player) walk(w *world.World, in input) error {
	frame := 1 / float64(w.Room().FrameRate)
	if p.isGrounded {
		p.rise = 0
		if in.Jump {
			p.rise = jumpSpeed
		}
	}
	p.rise += float64(w.Room().Gravity[1]) * frame
	stride := walkSpeed * frame / max(1, math.Hypot(in.Walk[0], in.Walk[1]))
	footing, err := w.MoveCharacter(p.body, vector{in.Walk[0] * stride, p.rise * frame, in.Walk[1] * stride})
	p.isGrounded = footing.Ground != nil
	return err
}

func (p *player) eye() vector {
	eye := p.body.Pose().Position
	eye[1] += eyeHeight
	return eye
}
