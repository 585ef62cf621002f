package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// PlayOptions say how a clip is played. The zero value plays it once, on the level.
type PlayOptions struct {
	Loop bool
	// Speed is 1 if it is 0. Below 0, the clip plays backward from its end.
	Speed float64
	// On, unless nil, plays the clip only for a body and the entities below it, such as the root of an instance.
	On *Body
}

// Playback is a clip that Play has started.
type Playback struct {
	world     *World
	duration  float64
	speed     float64
	clock     clock // it goes on past the end of a loop
	loops     bool
	isStopped bool
	channels  []*channel
}

// channel is the tracks of a clip that move a linkage or a skeleton.
type channel struct {
	clip     sceneconfig.Clip
	linkage  *linkage
	driven   []int
	skeleton *skeleton
}

// Play starts the clip with a name, and puts what it moves at its first pose. After n steps its time is n steps,
// and at its end it holds the last pose. It takes over from other clips that move the same things.
func (w *World) Play(name string, opts PlayOptions) (*Playback, error) {
	if !(math.Abs(opts.Speed) <= farthest) {
		return nil, fmt.Errorf("world: a clip cannot play at the speed %v", opts.Speed)
	}
	owner := w.scene.Name
	if opts.On != nil {
		if err := w.checkInPlay(opts.On); err != nil {
			return nil, err
		}
		owner = opts.On.entity.Path
	}
	p := &Playback{world: w, speed: cmp.Or(opts.Speed, 1), loops: opts.Loop, channels: w.channels(name, opts.On)}
	if p.channels == nil {
		return nil, fmt.Errorf("world: %q has no clip %q; for a spawned body, set PlayOptions.On", owner, name)
	}
	for _, c := range p.channels {
		p.duration = max(p.duration, float64(c.clip.Duration))
	}
	for _, earlier := range w.playbacks {
		earlier.yieldTo(p)
	}
	w.playbacks = append(w.playbacks, p)
	if p.speed < 0 {
		p.Seek(p.duration)
	} else {
		p.Seek(0)
	}
	return p, nil
}

// channels returns what a clip moves of a body and those below it or, for nil, of the level.
func (w *World) channels(name string, on *Body) (channels []*channel) {
	f, bodies := w.level, w.level.bodies
	if on != nil {
		f, bodies = on.family, on.withDescendants()
	}
	if l := f.linkage; l != nil && l.rig.Clip(name) != nil {
		c := &channel{clip: *l.rig.Clip(name), linkage: l}
		if on != nil {
			isMeant := l.pivotsOf(bodies)
			c.drop(func(t sceneconfig.Track) bool { return !isMeant[t.Pivot] })
		}
		if c.driven = l.driven(c.clip.Tracks); on == nil || c.driven != nil {
			channels = append(channels, c)
		}
	}
	for _, b := range bodies {
		if b.bones != nil && !b.isRemoved && b.bones.rig.Clip(name) != nil {
			channels = append(channels, &channel{clip: *b.bones.rig.Clip(name), skeleton: b.bones})
		}
	}
	return channels
}

func (c *channel) drop(isUnwanted func(sceneconfig.Track) bool) {
	c.clip.Tracks = slices.DeleteFunc(slices.Clone(c.clip.Tracks), isUnwanted)
}

// yieldTo gives up the tracks that a later playback has too.
func (p *Playback) yieldTo(later *Playback) {
	type target struct {
		pivot    sceneconfig.Index
		property sceneconfig.TrackProperty
	}
	for _, taker := range later.channels {
		i := slices.IndexFunc(p.channels, func(c *channel) bool { return c.linkage == taker.linkage && c.skeleton == taker.skeleton })
		if i < 0 {
			continue
		}
		c, isTaken := p.channels[i], map[target]bool{}
		for _, t := range taker.clip.Tracks {
			isTaken[target{t.Pivot, t.Property}] = true
		}
		c.drop(func(t sceneconfig.Track) bool { return isTaken[target{t.Pivot, t.Property}] })
		if len(c.clip.Tracks) == 0 {
			p.channels = slices.Delete(p.channels, i, i+1)
		} else if c.linkage != nil {
			c.driven = c.linkage.driven(c.clip.Tracks)
		}
	}
}

// Duration returns the clip's length in seconds.
func (p *Playback) Duration() float64 { return p.duration }

// Time returns the seconds into the clip.
func (p *Playback) Time() float64 { return p.wrap(p.clock.now) }

func (p *Playback) wrap(seconds float64) float64 {
	if !p.loops {
		return seconds
	}
	return (&sceneconfig.Clip{Duration: float32(p.duration)}).Loop(seconds)
}

// Playing is false at the clip's end, after Stop, and once all that it moved is removed or has been taken over.
func (p *Playback) Playing() bool {
	isAtEnd := p.clock.now >= p.duration
	if p.speed < 0 {
		isAtEnd = p.clock.now <= 0
	}
	return !p.isStopped && len(p.channels) > 0 && (p.loops || !isAtEnd)
}

// SetSpeed pauses the clip with 0, or turns it back with the other sign, even from its end. A NaN pauses it.
func (p *Playback) SetSpeed(speed float64) {
	p.speed = 0
	if math.Abs(speed) <= farthest {
		p.speed = speed
	}
}

// Stop leaves what the clip moves where it is, for good.
func (p *Playback) Stop() { p.isStopped = true }

// Seek puts what the clip moves where it is at a time, at once, as Teleport does. A NaN is the start.
func (p *Playback) Seek(seconds float64) {
	if !(math.Abs(seconds) <= farthest) {
		seconds = 0
	}
	if !p.loops {
		seconds = max(0, min(seconds, p.duration))
	}
	p.clock = clock{now: seconds}
	for _, c := range p.channels {
		c.show(p.Time(), true)
	}
}

func (c *channel) show(seconds float64, isJump bool) {
	switch {
	case c.isGone():
	case c.skeleton != nil:
		c.skeleton.sample(&c.clip, seconds, isJump)
	default:
		c.linkage.poser.Sample(&c.clip, seconds)
		c.linkage.drive(c.driven, isJump)
	}
}

func (c *channel) isGone() bool {
	if c.skeleton != nil {
		return c.skeleton.isGone()
	}
	return c.driven != nil && !slices.ContainsFunc(c.driven, func(pivot int) bool { return !c.linkage.bodies[pivot].isRemoved })
}

func (p *Playback) advance(step float64) {
	p.channels = slices.DeleteFunc(p.channels, (*channel).isGone)
	stride := float64(step * p.speed)
	if stride == 0 || !p.Playing() {
		return
	}
	before := p.clock.now
	p.clock.advance(stride)
	// A duration is a float32, and six steps of 1/60 fall just short of 0.1 as that.
	if now := p.clock.now; !p.loops && stride > 0 && float64(float32(now)) >= p.duration {
		p.clock = clock{now: p.duration}
	} else if !p.loops && stride < 0 && now <= p.duration/(1<<24) {
		p.clock = clock{}
	}
	hasWrapped := p.loops && math.Floor(before/p.duration) != math.Floor(p.clock.now/p.duration)
	for _, c := range p.channels {
		if c.linkage != nil {
			c.jumpOver(p.wrap(before), p.Time(), hasWrapped)
		}
		c.show(p.Time(), false)
	}
}

// jumpOver makes at once the part of a step that is no motion: a step key, or the way between the
// ends of a loop that differ. Riders would be flung by it, and Rewind would see what never was.
func (c *channel) jumpOver(from, to float64, hasWrapped bool) {
	jumping := sceneconfig.Clip{}
	for i := range c.clip.Tracks {
		t := &c.clip.Tracks[i]
		isStep := t.Interpolation == sceneconfig.Step && t.Sample(from) != t.Sample(to)
		if isStep || hasWrapped && !endsMeet(t, float64(c.clip.Duration)) {
			jumping.Tracks = append(jumping.Tracks, *t)
		}
	}
	if jumping.Tracks != nil {
		c.linkage.poser.Sample(&jumping, to)
		c.linkage.drive(c.linkage.driven(jumping.Tracks), true)
	}
}

// endsMeet allows for what dropping keys may have changed.
func endsMeet(t *sceneconfig.Track, duration float64) bool {
	const slackSq = 4e-6
	first, last := vec.QuatFrom64(t.Sample(0)), vec.QuatFrom64(t.Sample(duration))
	if t.Property == sceneconfig.RotationTrack && first.Dot(last) < 0 {
		last = last.Scale(-1)
	}
	gap := first.Add(last.Scale(-1))
	return gap.Dot(gap) <= slackSq
}
