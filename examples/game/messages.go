package main

// These are the messages on the wire, as JSON. web/messages.js has their types for the client.

type vector = [3]float64

// input is what a player does in one frame.
type input struct {
	Sequence int        `json:"sequence"`
	Walk     [2]float64 `json:"walk"` // along X and Z, at most 1 long
	Jump     bool       `json:"jump"`
	Shot     *aim       `json:"shot"`
}

// aim is a shot, with the server's time of the picture that its shooter saw.
type aim struct {
	Direction vector  `json:"direction"`
	Time      float64 `json:"time"`
}

// snapshot is the match at one time.
type snapshot struct {
	Time    float64       `json:"time"`
	You     uint32        `json:"you"`
	Guard   guardState    `json:"guard"`
	Players []playerState `json:"players"`
	Shots   []shot        `json:"shots,omitempty"` // since the last snapshot
}

type guardState struct {
	Position vector     `json:"position"`
	Rotation [4]float64 `json:"rotation"`
}

type playerState struct {
	ID       uint32 `json:"id"`
	Position vector `json:"position"`
	Score    int    `json:"score"`
	// Sequence is that of the input which this frame played, or 0 if none had come.
	Sequence int `json:"sequence"`
}

type shot struct {
	Shooter uint32 `json:"shooter"`
	From    vector `json:"from"`
	To      vector `json:"to"`
	Path    string `json:"path"` // of the entity that it hit
	Bone    string `json:"bone"`
}
