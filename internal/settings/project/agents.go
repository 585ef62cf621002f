package project

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// maxAreas leaves one of Detour's 64 for the plain ground.
const maxAreas = 63

// isAgentName reports whether a name can be a part of a file's.
// A regular expression for this takes milliseconds to compile, which every run would pay.
func isAgentName(name string) bool {
	const mostLetters = 64
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' }
	return name != "" && utf8.RuneCountInString(name) <= mostLetters && !strings.ContainsFunc(name, isOther)
}

func readAgents(file keys.Set, diags *diag.List) (agents []keys.Record) {
	for _, agent := range file.Records(keys.Agents, diags) {
		s := agent.Settings
		isNamesake := func(other keys.Record) bool { return strings.EqualFold(other.Name, agent.Name) }
		switch {
		case !isAgentName(agent.Name):
			diags.Add(diag.BadValue, agent.Place(), "the agent's name %q cannot be a part of a file's", agent.Name).
				Fix("use up to 64 letters, digits, - and _")
		case slices.ContainsFunc(agents, isNamesake):
			diags.Add(diag.DuplicateKey, agent.Place(),
				"two agents are named %q but for case, so their files would clash", agent.Name).
				Fix("rename one, so that they differ in more than case")
		case !agent.Failed && s.Float(keys.AgentStep) >= s.Float(keys.AgentHeight):
			diags.Add(diag.OutOfRange, agent.Place(), "the agent %s has a step of %g m, and is only %g m tall",
				agent.Name, s.Float(keys.AgentStep), s.Float(keys.AgentHeight)).
				Fix("give it a `step` below its `height`")
		}
		agents = append(agents, agent)
	}
	return agents
}

func readAreas(file keys.Set, diags *diag.List) []keys.Record {
	areas := file.Records(keys.Areas, diags)
	if len(areas) > maxAreas {
		diags.Add(diag.OutOfRange, areas[maxAreas].Place(), "there are %d areas, and a navigation mesh has room for %d",
			len(areas), maxAreas).Fix("merge some areas")
	}
	return areas
}

func namesOf(records []keys.Record) (names []string) {
	for _, record := range records {
		names = append(names, record.Name)
	}
	return names
}
