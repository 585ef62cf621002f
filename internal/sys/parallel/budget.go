package parallel

import "runtime"

// Budget is what the public packages take as their Workers. A *Workers is one, even if nil.
type Budget interface {
	Each(n int, do func(i int))
}

// Serial runs everything on the caller's goroutine.
var Serial Budget = (*Workers)(nil)

// OrAllCores returns the caller's budget or, if it gave none, a new one with a worker for each core.
func OrAllCores(given Budget) Budget {
	if given != nil {
		return given
	}
	return New(runtime.GOMAXPROCS(0))
}

// Both runs two tasks, side by side if a worker is free.
func Both(workers Budget, first, second func()) {
	tasks := [...]func(){first, second}
	workers.Each(len(tasks), func(i int) { tasks[i]() })
}
