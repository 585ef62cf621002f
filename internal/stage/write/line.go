package write

import (
	"ksbuild/internal/sys/jsonline"
	"ksbuild/sceneconfig"
)

// line writes members unless they have the value that leaving them out means.
type line struct{ jsonline.Line }

func (l *line) number(name string, x, usual float32) {
	if x != usual {
		l.Key(name).Float(x)
	}
}

func (l *line) vector(name string, v, usual [3]float32) {
	if v != usual {
		l.Key(name).Floats(v[:])
	}
}

func (l *line) index(name string, i sceneconfig.Index) {
	if i != sceneconfig.None {
		l.Key(name).Int(int64(i))
	}
}

func (l *line) id(name string, id uint32) {
	if id != 0 {
		l.Key(name).Int(int64(id))
	}
}

func (l *line) flag(name string, b, usual bool) {
	if b != usual {
		l.Key(name).Bool(b)
	}
}

func (l *line) axes(name string, a [3]bool) {
	if a != [3]bool{} {
		l.Key(name).Array(3, func(i int) { l.Bool(a[i]) })
	}
}

func (l *line) pose(position *[3]float32, rotation *[4]float32, scale *[3]float32) {
	if position[0] != 0 || position[1] != 0 || position[2] != 0 {
		l.Key("position").Floats(position[:])
	}
	if rotation[3] != 1 || rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0 {
		l.Key("rotation").Floats(rotation[:])
	}
	if scale[0] != 1 || scale[1] != 1 || scale[2] != 1 {
		l.Key("scale").Floats(scale[:])
	}
}

func list[T any](l *line, name string, items []T, write func(*line, *T)) {
	if len(items) > 0 {
		l.Key(name).Array(len(items), func(i int) { write(l, &items[i]) })
	}
}
