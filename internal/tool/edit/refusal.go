package edit

import (
	"slices"

	"ksbuild/internal/diag"
)

// Refused is an edit that would have caused errors. It was not made.
type Refused struct{ Problems diag.List }

func (r *Refused) Error() string {
	d := &r.Problems[0]
	if d.Hint == d.Code.Fix {
		return d.Message
	}
	return d.Message + "; " + d.Hint
}

// incomplete lists the errors that a further edit can mend, such as the required properties of a script just attached.
var incomplete = []*diag.Code{diag.MissingKey, diag.MissingScript, diag.NetworkConflict, diag.BadAutoSpawn}

func (s *Session) errors() map[diag.Identity]diag.Diagnostic {
	found := map[diag.Identity]diag.Diagnostic{}
	for _, d := range slices.Concat(s.ProjectProblems, s.Diagnostics) {
		if d.Code.Severity == diag.Error {
			found[d.Identity()] = d
		}
	}
	return found
}

// causedSince returns the errors for which a batch is refused. known are those from before it.
func (s *Session) causedSince(known map[diag.Identity]diag.Diagnostic, b Batch) (caused diag.List) {
	mended := s.mendedBy(known, b)
	for _, d := range slices.Concat(s.ProjectProblems, s.Diagnostics) {
		_, isKnown := known[d.Identity()]
		isAllowed := !b.Complete && slices.Contains(incomplete, d.Code)
		if d.Code.Severity == diag.Error && !isKnown && !isAllowed && !isUncovered(d, mended) {
			caused = append(caused, d)
		}
	}
	return caused
}

// mendedBy returns the errors that a batch has ended by declaring or correcting something in the project.
// Removing a record that has an error does not count.
func (s *Session) mendedBy(known map[diag.Identity]diag.Diagnostic, b Batch) (mended diag.List) {
	if b.Project == nil || s.Published == nil || slices.ContainsFunc(b.Project, ProjectChange.removesRecord) {
		return nil
	}
	now := s.errors()
	for id, d := range known {
		if _, isStillThere := now[id]; !isStillThere && !slices.Contains(incomplete, d.Code) {
			mended = append(mended, d)
		}
	}
	return mended
}

// isUncovered reports whether a new error may have been hidden behind mended ones. Declaring a script that the
// scene already uses turns one error into one for each property. That must be allowed, or it could never be declared.
// An error in the very place of a mended one is only another wrong value.
func isUncovered(d diag.Diagnostic, mended diag.List) bool {
	isWrongAgain := func(old diag.Diagnostic) bool {
		return old.Place == d.Place && old.Entity == d.Entity && (d.Code == old.Code || isAboutAValue(old))
	}
	return mended != nil && !slices.ContainsFunc(mended, isWrongAgain)
}

func isAboutAValue(d diag.Diagnostic) bool {
	return d.Code == diag.BadValue || d.Code == diag.OutOfRange
}
