package preview

import (
	"fmt"
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"ksbuild/internal/geom/vec"
)

// key is an item of the legend.
type key struct {
	label  string
	colour *[3]uint8 // nil for a note
}

// legend draws a strip along the bottom, with as many keys as fit and a scale. em is the text's size in pixels.
func legend(img *image.RGBA, em int, keys []key, perMetre float64) error {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(em), DPI: 72})
	if err != nil {
		return err
	}
	defer face.Close()
	w, h := img.Rect.Dx(), img.Rect.Dy()
	base := h - em*9/8
	fill := func(x, y, dx, dy int, c vec.V3) {
		draw.Draw(img, image.Rect(x, y, x+dx, y+dy), image.NewUniform(pixel(c)), image.Point{}, draw.Src)
	}
	write := func(x int, s string) {
		(&font.Drawer{Dst: img, Src: image.NewUniform(pixel(ink)), Face: face, Dot: fixed.P(x, base)}).DrawString(s)
	}
	fill(0, h-3*em, w, 3*em, vec.One.Scale(255))
	fill(0, h-3*em, w, 1, mix(paper, ink, 0.15))

	metres := roundDown(float64(w) / 7 / perMetre)
	label, bar, line := fmt.Sprintf("%.6g m", metres), int(metres*perMetre), max(1, em/8)
	left := w - em*3/2 - bar
	fill(left, base-line, bar, line, ink)
	fill(left, base-em/2, line, em/2, ink)
	fill(left+bar-line, base-em/2, line, em/2, ink)
	left -= font.MeasureString(face, label).Ceil() + em/2
	write(left, label)

	x := em * 3 / 2
	for _, k := range keys {
		width := font.MeasureString(face, k.label).Ceil()
		if x+width+2*em > left {
			break
		}
		if k.colour != nil {
			fill(x, base-em*7/8, em, em, rgb(*k.colour))
			x += em * 3 / 2
		}
		write(x, k.label)
		x += width + em*3/2
	}
	return nil
}

// roundDown returns the greatest of 1, 2 and 5 times a power of ten that is at most v.
func roundDown(v float64) float64 {
	best := 1e-9
	for power := best; power <= v && power < 1e40; power *= 10 {
		for _, digit := range []float64{1, 2, 5} {
			if digit*power <= v {
				best = digit * power
			}
		}
	}
	return best
}
