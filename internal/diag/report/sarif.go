package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

// object is written with its keys sorted.
type object = map[string]any

var sarifLevels = [...]string{"error", "warning", "note"}

// SARIF reads braces as placeholders, and [text](target) as a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `]\(`)

// SARIF writes a SARIF 2.1.0 log, with a rule for each code that occurs.
func (r *Run) SARIF(w io.Writer) error {
	rules, results := []object{}, []object{}
	ruleIndex, seen := map[*diag.Code]int{}, map[string]int{}
	for i := range r.Diagnostics {
		d := &r.Diagnostics[i]
		if _, ok := ruleIndex[d.Code]; !ok {
			ruleIndex[d.Code], rules = len(rules), append(rules, sarifRule(d.Code))
		}
		message := text.Safe(headline(d))
		if d.Hint != "" {
			message += "\nfix: " + text.Safe(d.Hint)
		}
		hash := fingerprint(r.path(d.File), d)
		seen[hash]++
		numbered := fmt.Sprintf("%s:%d", hash, seen[hash])
		result := object{
			"ruleId": d.Code.Name, "ruleIndex": ruleIndex[d.Code], "level": sarifLevels[r.severity(d)],
			"message": object{"text": sarifEscapes.Replace(message)},
			// GitHub reads only the second. Left to itself it hashes the line, and a .glb has but one.
			"partialFingerprints": object{"ksbuild/v1": numbered, "primaryLocationLineHash": numbered},
		}
		if d.File != "" {
			result["locations"] = []object{r.sarifLocation(d)}
		}
		results = append(results, result)
	}
	return JSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "ksbuild", "version": r.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func sarifRule(code *diag.Code) object {
	summary := object{"text": sarifEscapes.Replace(code.Summary)}
	return object{
		"id": code.Name, "shortDescription": summary, "fullDescription": summary,
		"help": object{
			"text": sarifEscapes.Replace(strings.TrimSuffix(code.Summary+" Fix: "+code.Fix, " Fix: ")),
		},
		"defaultConfiguration": object{"level": sarifLevels[code.Severity]},
	}
}

func (r *Run) sarifLocation(d *diag.Diagnostic) object {
	uri := url.URL{Path: r.path(d.File)}
	if filepath.IsAbs(uri.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimLeft(uri.Path, "/")
	}
	// Code scanning shows no result without a line, so a binary file gets its first.
	region := object{"startLine": max(d.Line, 1)}
	if d.Line > 0 {
		region["startColumn"] = max(d.Column, 1)
	}
	location := object{"physicalLocation": object{"artifactLocation": object{"uri": uri.String()}, "region": region}}
	var logical []object
	if d.Pointer != "" {
		logical = append(logical, object{"fullyQualifiedName": d.Pointer, "kind": "value"})
	}
	if d.Entity != "" {
		logical = append(logical, object{"fullyQualifiedName": d.Entity, "kind": "object"})
	}
	if logical != nil {
		location["logicalLocations"] = logical
	}
	return location
}

// positions matches the places that a message may cite.
var positions = regexp.MustCompile(`:\d+:\d+|\bline \d+|#/\S*`)

// fingerprint leaves out lines and pointers, which move when the file is edited or exported again.
func fingerprint(path string, d *diag.Diagnostic) string {
	message := positions.ReplaceAllString(d.Message, "")
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q", d.Code.Name, path, d.Entity, message))
	return fmt.Sprintf("%x", sum[:16])
}
