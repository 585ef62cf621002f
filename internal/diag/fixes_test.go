package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// vague matches a fix that starts by saying no more than that something is wrong, and adds nothing to go on.
var vague = regexp.MustCompile(`^((change|correct|fix|check|adjust|add|use|set) (it|one of the two|(the|a|another) \w+)` +
	`( in the range| or the \w+)?(, or export the scene again)?|rename (it|one)|remove (it|one of the two))?$`)

func TestVagueKnowsFixesThatSayNothing(t *testing.T) {
	for _, fix := range []string{"", "change the value", "use a value in the range", "add the key", "correct the syntax"} {
		if !vague.MatchString(fix) {
			t.Errorf("%q passes for a fix", fix)
		}
	}
}

func TestNoCodeHasAVagueFix(t *testing.T) {
	for _, code := range Codes() {
		if vague.MatchString(code.Fix) {
			t.Errorf("the fix of %s is %q", code.Name, code.Fix)
		}
	}
}

// broad has the codes that cover so many mistakes that their general fix can only point to the manual.
var broad = []string{
	"BadValue", "OutOfRange", "MissingKey", "UnknownKey", "UnknownName", "BadDeclaration", "NetworkConflict",
}

// TestEveryReportHasAFixOfItsOwn reads the module's source. Package value passes its problems on, and tests their fixes.
func TestEveryReportHasAFixOfItsOwn(t *testing.T) {
	files := token.NewFileSet()
	reports := 0
	for _, path := range sourceFiles(t) {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			call, isCall := n.(*ast.CallExpr)
			switch {
			case !isCall || file.Name.Name == "value":
			case isFix(call):
				if fix, isLiteral := literal(call.Args[0]); isLiteral && vague.MatchString(fix) {
					t.Errorf("%s: the fix is %q", files.Position(call.Pos()), fix)
				}
			case slices.ContainsFunc(call.Args, isBroadCode):
				reports++
				if !isGivenAFix(stack) {
					t.Errorf("%s: say how to mend this, with Fix", files.Position(call.Pos()))
				}
			}
			return true
		})
	}
	if reports < 50 {
		t.Errorf("only %d reports were found", reports)
	}
}

func sourceFiles(t *testing.T) (paths []string) {
	t.Helper()
	for _, root := range []string{"..", "../../cmd", "../../publish", "../../tui"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func isFix(n ast.Node) bool {
	call, isCall := n.(*ast.CallExpr)
	if !isCall {
		return false
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	return isMethod && method.Sel.Name == "Fix"
}

func literal(e ast.Expr) (string, bool) {
	lit, isLiteral := e.(*ast.BasicLit)
	if !isLiteral {
		return "", false
	}
	text, err := strconv.Unquote(lit.Value)
	return text, err == nil
}

func isBroadCode(e ast.Expr) bool {
	name, isName := e.(*ast.SelectorExpr)
	return isName && slices.Contains(broad, name.Sel.Name)
}

// isGivenAFix reports whether Fix is called on a report, or the report is kept for a later call.
// stack has the nodes around it.
func isGivenAFix(stack []ast.Node) bool {
	switch stack[len(stack)-1].(type) {
	case *ast.AssignStmt, *ast.ReturnStmt:
		return true
	}
	return slices.ContainsFunc(stack, isFix)
}
