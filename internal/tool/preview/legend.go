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
	"ksbuild/internal/tool/look"
)

// key is an item of the legend.
type key struct {
	label  string
	colour *[3]uint8 // nil for a note
}

// label is a word above a point of the scene.
type label struct {
	text string
	at   vec.V3
}

// annotate writes the labels and the legend. em is the text's size in pixels.
func annotate(img *image.RGBA, em int, keys []key, labels []label, camera viewpoint) error {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(em), DPI: 72})
	if err != nil {
		return err
	}
	defer face.Close()
	p := pen{img, face}
	view := newLayer(camera, img.Rect.Dx(), img.Rect.Dy(), camera.Scale).view
	for _, l := range labels {
		at, width := view.Apply(l.at), font.MeasureString(face, l.text).Ceil()+em
		left := max(0, min(int(at.X)-width/2, img.Rect.Dx()-width))
		top := max(0, int(at.Y)-em*3/2)
		p.fill(left, top, width, em*3/2, rgb(look.Styles[look.Problem].Colour))
		p.write(left+em/2, top+em*9/8, l.text, paper)
	}
	p.legend(em, keys, camera.Scale)
	return nil
}

// pen draws on a finished picture.
type pen struct {
	img  *image.RGBA
	face font.Face
}

func (p pen) fill(x, y, dx, dy int, c vec.V3) {
	draw.Draw(p.img, image.Rect(x, y, x+dx, y+dy), image.NewUniform(pixel(c)), image.Point{}, draw.Src)
}

func (p pen) write(x, base int, s string, c vec.V3) {
	(&font.Drawer{Dst: p.img, Src: image.NewUniform(pixel(c)), Face: p.face, Dot: fixed.P(x, base)}).DrawString(s)
}

// legend draws a strip along the bottom, with as many keys as fit and a scale.
func (p pen) legend(em int, keys []key, perMetre float64) {
	w, h := p.img.Rect.Dx(), p.img.Rect.Dy()
	base := h - em*9/8
	p.fill(0, h-3*em, w, 3*em, vec.One.Scale(255))
	p.fill(0, h-3*em, w, 1, mix(paper, ink, 0.15))

	metres := roundDown(float64(w) / 7 / perMetre)
	label, bar, line := fmt.Sprintf("%.6g m", metres), int(metres*perMetre), max(1, em/8)
	left := w - em*3/2 - bar
	p.fill(left, base-line, bar, line, ink)
	p.fill(left, base-em/2, line, em/2, ink)
	p.fill(left+bar-line, base-em/2, line, em/2, ink)
	left -= font.MeasureString(p.face, label).Ceil() + em/2
	p.write(left, base, label, ink)

	x := em * 3 / 2
	for _, k := range keys {
		width := font.MeasureString(p.face, k.label).Ceil()
		if x+width+2*em > left {
			break
		}
		if k.colour != nil {
			p.fill(x, base-em*7/8, em, em, rgb(*k.colour))
			x += em * 3 / 2
		}
		p.write(x, base, k.label, ink)
		x += width + em*3/2
	}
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
