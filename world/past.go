package world

import "sort"

// past is the poses that something had at the ends of the steps in which it moved, the oldest first.
type past []record

type record struct {
	time float64
	pose
	isJump bool // it was never between this pose and the one before
}

// add records a step from one time to another. Records from before a horizon may go.
func (p *past) add(from, to record, horizon float64) {
	records := *p
	if stale := sort.Search(len(records), func(i int) bool { return records[i].time > horizon }) - 1; stale > len(records)/2 {
		records = append(records[:0], records[stale:]...)
	}
	if len(records) == 0 || records[len(records)-1].time < from.time {
		records = append(records, from)
	}
	records = append(records, to)
	*p = records
}

// at returns the pose at a time. last is the one at the end of the last step.
func (p past) at(time float64, last pose) pose {
	next := sort.Search(len(p), func(i int) bool { return p[i].time > time })
	switch {
	case next == len(p):
		return last
	case next == 0:
		return p[0].pose
	case p[next].isJump:
		return p[next-1].pose
	}
	before, after := &p[next-1], &p[next]
	return before.toward(after.pose, (time-before.time)/(after.time-before.time))
}
