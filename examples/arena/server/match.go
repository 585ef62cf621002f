// Package server is sample input: ksbuild reads the declarations of its scripts.
package server

// Team is a side in a match.
type Team uint8

// The teams, published as NEUTRAL, RED and BLUE.
const (
	TeamNeutral Team = iota
	TeamRed
	TeamBlue
)

// CaptureZone scores for the team that holds it.
//
//ks:script entity
type CaptureZone struct {
	Holder  Team    `ks:"holder,shared"`
	Seconds float32 `ks:"seconds,default=10,range=1:60,tooltip='How long a capture takes.'"`
}

// Sentry walks a round.
//
//ks:script entity
type Sentry struct {
	Walk  string `ks:"walk,type=clip,required"`
	Route uint32 `ks:"route,type=curve,required"`
}

// MatchRules ends the match.
//
//ks:script room
type MatchRules struct {
	ScoreLimit uint16         `ks:"scoreLimit,default=100"`
	Zones      []*CaptureZone `ks:"zones,required"`
	Seed       uint64         `ks:"seed"`
}
