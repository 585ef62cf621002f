// Package braille draws lines with Braille characters, which have 2 by 4 nearly square dots.
package braille

import (
	"math"
	"strings"
)

// Canvas is a grid of characters. Each takes the highest ink that was drawn in it.
type Canvas struct {
	columns, rows int
	dots, ink     []uint8
	letters       map[int]string // by cell; the further cells of a text have ""
}

// New returns an empty canvas of a size in characters.
func New(columns, rows int) *Canvas {
	columns, rows = max(columns, 1), max(rows, 1)
	return &Canvas{columns, rows, make([]uint8, columns*rows), make([]uint8, columns*rows), map[int]string{}}
}

// Size returns the canvas's size in dots.
func (c *Canvas) Size() (width, height float64) { return float64(2 * c.columns), float64(4 * c.rows) }

var bit = [4][2]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// Line draws between two points, in dots from the top left, a dot every spacing dots.
func (c *Canvas) Line(x0, y0, x1, y1, spacing float64, ink uint8) {
	width, height := c.Size()
	from, to := 0.0, 1.0
	for _, axis := range [2][3]float64{{x0, x1 - x0, width}, {y0, y1 - y0, height}} {
		if start, delta, size := axis[0], axis[1], axis[2]; delta != 0 {
			a, b := -start/delta, (size-start)/delta
			from, to = max(from, min(a, b)), min(to, max(a, b))
		}
	}
	steps := math.Ceil((to - from) * max(math.Abs(x1-x0), math.Abs(y1-y0)) / spacing)
	for i := 0.0; i <= min(steps, width+height) && from <= to; i++ {
		t := from + (to-from)*i/max(steps, 1)
		if x, y := x0+t*(x1-x0), y0+t*(y1-y0); x >= 0 && x < width && y >= 0 && y < height {
			cell := int(y)/4*c.columns + int(x)/2
			c.dots[cell] |= bit[int(y)%4][int(x)%2]
			c.ink[cell] = max(c.ink[cell], ink)
		}
	}
}

// Text writes text over the lines, centred on a point in dots. It takes width characters. It reports false, and
// writes nothing, if that would leave the canvas or touch other text. No line may be drawn after it.
func (c *Canvas) Text(x, y float64, text string, width int, ink uint8) bool {
	right, bottom := c.Size()
	if isInside := x >= 0 && x < right && y >= 0 && y < bottom; !isInside || width > c.columns {
		return false
	}
	first := int(y)/4*c.columns + min(max(int(x)/2-width/2, 0), c.columns-width)
	for cell := first - 1; cell <= first+width; cell++ {
		if _, isTaken := c.letters[cell]; isTaken {
			return false
		}
	}
	for cell := first; cell < first+width; cell++ {
		c.letters[cell], c.ink[cell] = text, ink
		text = ""
	}
	return true
}

// Lines returns the rows, with paint applied to each run of one ink.
func (c *Canvas) Lines(paint func(ink uint8, run string) string) []string {
	lines := make([]string, c.rows)
	for row := range lines {
		var line, run strings.Builder
		for cell, end := row*c.columns, (row+1)*c.columns; cell < end; cell++ {
			if letters, isText := c.letters[cell]; isText {
				run.WriteString(letters)
			} else if c.dots[cell] == 0 {
				run.WriteByte(' ')
			} else {
				run.WriteRune(0x2800 + rune(c.dots[cell]))
			}
			if cell+1 == end || c.ink[cell+1] != c.ink[cell] {
				line.WriteString(paint(c.ink[cell], run.String()))
				run.Reset()
			}
		}
		lines[row] = line.String()
	}
	return lines
}
