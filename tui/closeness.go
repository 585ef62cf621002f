package tui

import (
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
)

// closeness is how well a name fits a word. Letters that are merely in order do not
// count: `*` marks all that a search finds, so "lever" must not find Level/Floor.
type closeness int

const (
	isWhole closeness = iota
	isStart
	startsPart // as "door" in Big_Door or BigDoor
	isInside
	isAbsent
)

// closenessOf takes a word in lower case.
func closenessOf(word, name string) closeness {
	lower := strings.ToLower(name)
	at := strings.Index(lower, word)
	switch {
	case at < 0:
		return isAbsent
	case lower == word:
		return isWhole
	case at == 0:
		return isStart
	}
	isCapital := len(lower) == len(name) && lower[at] != name[at]
	if isCapital || strings.ContainsRune(" ._-/", rune(lower[at-1])) {
		return startsPart
	}
	return isInside
}

// ranking collects things by closeness, and keeps their order within each.
type ranking[T any] [isAbsent][]T

func (r *ranking[T]) add(thing T, c closeness) {
	if c != isAbsent {
		r[c] = append(r[c], thing)
	}
}

func (r *ranking[T]) best() []T { return slices.Concat(r[:]...) }

// keyCloseness is how well a setting fits a word in lower case. Other tools' words for it count too, but less.
func keyCloseness(word, path string, k *keys.Key) closeness {
	c := min(closenessOf(word, path), closenessOf(word, k.Name))
	for _, synonym := range keys.Synonyms(k) {
		if closenessOf(word, synonym) <= startsPart && len(word) > 2 {
			c = min(c, isInside)
		}
	}
	return c
}
