package edit

import (
	"context"
	"regexp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/stage/author"
)

// mostRenameRounds bounds how often the uses of one name may hide further ones, as a struct's hide those of its fields.
const mostRenameRounds = 8

// Rename gives a group or a named record of the project another name, and changes its uses in the project and the
// sidecar. The uses are where errors then point, so no second list of what may refer to what is needed.
// It is refused if a use is somewhere else, such as in the glTF file.
func (s *Session) Rename(ctx context.Context, what string, at Address, name string) error {
	s.remarks = nil
	r := newRenaming(at, name)
	before, known := s.texts(), s.errors()
	next, err := r.inDeclarations(before)
	if err != nil || r.from == r.to {
		return inFile(s.project.path, err)
	}

	var caused diag.List
	for range mostRenameRounds {
		s.switchTo(ctx, next, nil)
		caused = s.causedSince(known, Batch{Complete: true})
		if caused == nil {
			s.record(step{what: what, texts: before})
			return nil
		}
		if s.Published == nil {
			break
		}
		next.project = r.atErrors(next.project, s.Project.File, caused)
		next.sidecar = r.atErrors(next.sidecar, s.SidecarFile(), caused)
		if next.equal(s.texts()) {
			break
		}
	}
	s.switchTo(ctx, before, nil)
	return &Refused{caused.Sorted()}
}

type renaming struct {
	at       Address
	from, to string
	asPart   *regexp.Regexp // finds from inside a longer key or value
}

func newRenaming(at Address, name string) renaming {
	from := at[len(at)-1].Name
	asPart := regexp.MustCompile(`(?:^|[.|,]\s*)(` + regexp.QuoteMeta(from) + `)(?:$|\s*[.|,\[])`)
	return renaming{at: at, from: from, to: name, asPart: asPart}
}

// inDeclarations changes the name itself, and the uses that would give no error.
func (r renaming) inDeclarations(t texts) (_ texts, err error) {
	project, sidecar := parse(t.project), parse(t.sidecar)
	own := r.declarationIn(project, r.at)
	if len(own) == 0 {
		return t, errLayout
	}
	switch r.at[0].Section {
	case keys.Materials: // an area stands for the material with its name
		own = append(own, r.declarationIn(project, Address{}.In(keys.Areas, r.from))...)
	case keys.Areas:
		own = append(own, r.declarationIn(project, Address{}.In(keys.Materials, r.from))...)
	case keys.Rooms: // the sidecar would declare a room of its own
		if uses := r.declarationIn(sidecar, r.at); uses != nil {
			t.sidecar, err = replacePaths(t.sidecar, uses)
		}
	}
	if err == nil {
		t.project, err = replacePaths(t.project, own)
	}
	return t, err
}

// declarationIn returns where a file has the name at an address, or nil.
func (r renaming) declarationIn(n *tree.Node, at Address) []author.PathUse {
	if at[0].Section == keys.Groups {
		uses := r.usesAmong(n.Get(keys.Groups.Name), func(tree.Pos) bool { return true })
		return slices.DeleteFunc(uses, func(use author.PathUse) bool { return use.Path != r.from })
	}
	for _, step := range at {
		n = n.Get(step.Section.Name).Get(step.Name)
	}
	if n == nil {
		return nil
	}
	return []author.PathUse{{At: n.KeyAt, Path: r.from, Present: r.to}}
}

// atErrors changes the name wherever one of some errors points in a file.
func (r renaming) atErrors(text []byte, file string, errors diag.List) []byte {
	hasError := map[tree.Pos]bool{}
	for _, d := range errors {
		if d.File == file {
			hasError[tree.Pos{Line: int32(d.Line), Column: int32(d.Column)}] = true
		}
	}
	uses := r.usesAmong(parse(text), func(at tree.Pos) bool { return hasError[at] })
	if uses == nil {
		return text
	}
	renamed, err := replacePaths(text, uses)
	if err != nil { // the errors stay, and say where
		return text
	}
	return renamed
}

// usesAmong returns the keys and the values at or below n that have the name, in the places that pass a test.
// An error may point at the list or the map that holds a use, or at the value of a key that is one.
func (r renaming) usesAmong(n *tree.Node, isWanted func(tree.Pos) bool) (uses []author.PathUse) {
	if n == nil {
		return nil
	}
	add := func(written string, at tree.Pos) bool {
		renamed := r.within(written)
		if renamed != written {
			uses = append(uses, author.PathUse{At: at, Path: written, Present: renamed})
		}
		return renamed != written
	}
	isInValue := isWanted(n.At) && n.IsScalar() && add(n.Text, n.At)
	if !isInValue && (isWanted(n.KeyAt) || isWanted(n.At) && n.IsScalar()) {
		add(n.Key, n.KeyAt)
	}
	for i := range n.Items {
		item := &n.Items[i]
		isInWanted := n.Kind == tree.List && isWanted(n.At) || isWanted(n.KeyAt) && item.Text == r.from
		if isInWanted && item.IsScalar() {
			add(item.Text, item.At)
			continue
		}
		uses = append(uses, r.usesAmong(item, isWanted)...)
	}
	return uses
}

// within changes the name where it is a whole part of some text: scripts.Door.speed, Team[] or World | Player.
func (r renaming) within(written string) string {
	if written == r.from {
		return r.to
	}
	found := r.asPart.FindAllStringSubmatchIndex(written, -1)
	if found == nil {
		return written
	}
	if len(r.at) > 1 { // a property comes after its script, which may have the same name
		slices.Reverse(found)
	}
	return written[:found[0][2]] + r.to + written[found[0][3]:]
}
