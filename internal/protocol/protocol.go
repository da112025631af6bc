// Package protocol defines what a way of talking to an engine consists of: a
// Protocol, which declares as plain data what the engine can be told and can
// report, and a Dialogue, which does the talking. Each protocol has a package
// beneath this one, and a line in package registry.
//
// These packages import nothing of Outflank's but engine/board, so that the
// config reader, the coordinator and the worker can all ask them.
package protocol

import "time"

// Protocol declares what one protocol can do. Validation, warnings, the
// config's schema, workers and `engine check` all go by it. Every zero field
// means "cannot" or "none".
type Protocol struct {
	// Name is the value of the config key "protocol".
	Name string
	// Title is the protocol's name in a sentence.
	Title string
	// NewDialogue makes a Dialogue that has sent nothing yet. It is nil for an engine that is called at a URL.
	NewDialogue func(Conn) Dialogue

	Takes   Takes
	Reports Reports

	// DefaultDepth is sent, with a warning, when the config gives no depth.
	DefaultDepth int
	// DefaultMoveTime is the limit of an engine whose config gives it none. Unlike FamilyLimit's time, it does not
	// apply beside a depth or a number of nodes, which end a search by themselves.
	DefaultMoveTime time.Duration
	// DepthCommand is how an init line that sets the depth begins. An engine
	// with such a line is sent no other depth.
	DepthCommand string
	// AssumedMoveTime is the time a move that engines keep to without being
	// told, so that a move_time of exactly this needs no warning.
	AssumedMoveTime time.Duration
	// FamilyLimit is what engines were written for. Its depth applies if the config gives no depth, and its time
	// if the config gives no time.
	FamilyLimit Limit
	// FirstPositionOnly means that an engine is told only its opponent's moves, and so can play no opening.
	FirstPositionOnly bool

	// Stateless means that each turn stands alone, so that one process can play many games at once. The
	// Dialogue is then a BatchDialogue.
	Stateless bool
	// OneGame means that a process can play only one game.
	OneGame bool
	// NoHandshake means that an engine says nothing before its first move. It
	// counts as started once it has read its first turn.
	NoHandshake bool
	// FirstMoveExtra is added to the time for the first move of each process. It
	// applies only with NoHandshake.
	FirstMoveExtra time.Duration

	// OptionLine returns the init line that sets one of the config's options.
	OptionLine func(name, value string) string
	// Passes lists the values that the config key "passes" can have, the default first.
	Passes []string

	// StartTimeoutMessage says what an engine failed to do within
	// timeouts.start, for which it has one %v.
	StartTimeoutMessage string
	// PassAdvice is a sentence that `engine check` adds to its advice on passes.
	PassAdvice string
}

// PassesSent is the way to treat passes in which an engine is told of each one.
const PassesSent = "sent"

// Takes says what an engine can be told.
type Takes struct {
	// Depth, Nodes, MoveTime and Clock are the parts of a Limit that can be sent.
	Depth, Nodes, MoveTime, Clock bool
	// TimeEachTurn means that each Turn's own times are sent.
	TimeEachTurn bool
	// ShortestTime is the least move time or clock that can be sent.
	ShortestTime time.Duration
	// TimeLeftUnit is what the time left on a clock is rounded down to, where that is sent before each move.
	TimeLeftUnit time.Duration
	// Position means that a game can begin from any position that has the four
	// centre discs, and not only from Othello's start.
	Position bool
	// OwnMoves means that an engine does not play the move that it answers with, but is told it like any other.
	OwnMoves bool
}

// Reports says which fields of an Answer an engine can give beside its move.
type Reports struct{ Eval, Depth bool }
