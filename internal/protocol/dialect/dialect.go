// Package dialect plays the line protocols of courses and contests from descriptions. A config writes a description
// under "protocol", or names a preset, which is a description that ships with Outflank.
package dialect

import (
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Name is the protocol of an engine whose dialect is no preset.
const Name = "dialect"

// MaxForms bounds the forms of a dialect, each of which may cost a bot's first move again.
const MaxForms = 4

// Dialect is the forms in which a family's bots may speak. Most have one. Of several, the first that a bot
// answers in is used.
type Dialect []Form

// Form describes one way to talk, with its defaults filled in. It is stored with an engine and is part of its
// identity, so a new field must be left out of the JSON at its default, and have a "need" tag.
type Form struct {
	// EachMove starts a process for each move, and not for each game.
	EachMove bool     `json:"each_move,omitempty"`
	Args     []string `json:"args,omitempty"`

	// Ready and Answer are patterns for the bot's lines. The other texts are templates for what it is sent.
	Ready  string   `json:"ready,omitempty"`
	Begin  string   `json:"begin,omitempty"`
	Ask    string   `json:"ask,omitempty"`
	Answer []string `json:"answer"`
	End    string   `json:"end,omitempty"`
	// Tell goes before Ask, once for each move that the opponent has made since the bot's last turn.
	Tell string `json:"tell,omitempty" need:"tell"`

	Square  string  `json:"square"`
	Pass    string  `json:"pass"`
	Discs   Discs   `json:"discs"`
	Sides   Sides   `json:"sides"`
	Between Between `json:"between,omitzero"`
	// View is that of an engine whose config gives none.
	View protocol.View `json:"view,omitempty"`

	// AskToPass gives a running bot a turn even when it has no move.
	AskToPass bool `json:"ask_to_pass,omitempty"`
	// Anytime stops a bot when its time is up, and takes its last answer.
	Anytime bool `json:"anytime,omitempty"`
	// KeepRunning is the pattern of a line by which a process for one move asks to stay. Its later turns are AskAgain.
	KeepRunning string `json:"keep_running,omitempty"`
	AskAgain    string `json:"ask_again,omitempty"`
	// Startup is added to the time of a process for one move, where nothing shows when it has started up.
	Startup time.Duration `json:"startup,omitempty"`
	Limit   Limit         `json:"limit,omitzero"`
}

// Discs spells the cells of {board}.
type Discs struct {
	Black string `json:"black"`
	White string `json:"white"`
	Empty string `json:"empty"`
}

// Sides spells {side}.
type Sides struct {
	Black string `json:"black"`
	White string `json:"white"`
}

// Between has the separators in {board} and in lists of moves.
type Between struct {
	Cells string `json:"cells,omitempty"`
	Rows  string `json:"rows,omitempty"`
	Moves string `json:"moves,omitempty"`
}

// Limit is what a family's bots play under, as far as a config does not say.
type Limit struct {
	Depth     int           `json:"depth,omitempty"`
	MoveTime  time.Duration `json:"move_time,omitempty"`
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
}

// The limits of a dialect that states none.
const (
	defaultMoveTime = time.Second
	defaultDepth    = 4
)

// AsksInFile reports whether the bot reads its turn from a file, and not from stdin.
func (f *Form) AsksInFile() bool { return mentions(f.Args, askFile) }

// AnswersInFile reports whether the bot writes its answer to a file, and not to stdout.
func (f *Form) AnswersInFile() bool { return mentions(f.Args, answerFile) }

// Dials reports whether the bot connects to a port, which then takes the place of stdin and stdout.
func (f *Form) Dials() bool { return mentions(f.Args, port) }

// tells reports whether the bot is told any of the placeholders when it is asked for a move.
func (f *Form) tells(names ...string) bool {
	return mentions(append([]string{f.Ask}, f.Args...), names...)
}

// tellsEver is tells, but also counts what the bot is told when a game begins.
func (f *Form) tellsEver(names ...string) bool {
	return f.tells(names...) || mentions([]string{f.Begin}, names...)
}

// tellsGame reports whether one turn is enough for the bot to know the position.
func (f *Form) tellsGame() bool {
	return f.tells(boardCells, moves, history) || f.tells(ownMoves) && f.tells(opponentMoves)
}

// tellsLast reports whether the bot is told its opponent's moves as they are made.
func (f *Form) tellsLast() bool { return f.Tell != "" || f.tells(last) }

// takes returns what a bot of this form can be told. The worker keeps the time of an anytime bot for it.
func (f *Form) takes() protocol.Takes {
	timed := f.Anytime || f.tells(moveTimeMS, moveTimeS, clock)
	return protocol.Takes{
		Depth: f.tellsEver(depth), Position: f.tells(boardCells), TimeEachTurn: timed,
		MoveTime: timed || f.tellsEver(moveTimeMS, moveTimeS), Clock: timed || f.tellsEver(clock),
	}
}

// NeedsMachine reports whether the dialect uses files or a port, which a WebAssembly module has no access to.
func (d Dialect) NeedsMachine() bool {
	return slices.ContainsFunc(d, func(f Form) bool { return f.AsksInFile() || f.AnswersInFile() || f.Dials() })
}

// Protocol declares what the dialect can do. The dialect must have passed Check.
func (d Dialect) Protocol(name string) protocol.Protocol {
	f := &d[0]
	script := sync.OnceValue(f.Compile)
	p := protocol.Protocol{
		Name: name, Title: name, OneGame: true, Takes: f.takes(),
		NewDialogue:         func(conn protocol.Conn) protocol.Dialogue { return &Dialogue{script: script(), conn: conn} },
		FamilyLimit:         protocol.Limit{Depth: f.Limit.Depth, MoveTime: f.Limit.MoveTime, Clock: f.Limit.Clock, Increment: f.Limit.Increment},
		FirstPositionOnly:   !f.EachMove && !f.tellsGame() && f.tellsLast(),
		NoHandshake:         f.EachMove || f.Ready == "" && !f.Dials(),
		StartTimeoutMessage: "it did not read its input within timeouts.start of %v; check that it speaks this dialect",
	}
	// A depth is limit enough for a bot that knows nothing of time.
	if !p.FamilyLimit.Timed() && (p.Takes.MoveTime || p.Takes.Clock || !p.Takes.Depth) {
		p.FamilyLimit.MoveTime = defaultMoveTime
	}
	p.AssumedMoveTime = p.FamilyLimit.MoveTime
	if p.Takes.Depth {
		p.DefaultDepth = defaultDepth
	}
	if f.Ready != "" {
		p.StartTimeoutMessage = "it did not say that it is ready within timeouts.start of %v; check that it speaks this dialect, and flushes its output"
	}
	if f.Dials() {
		p.StartTimeoutMessage = "it did not connect to its port and get ready within timeouts.start of %v; " +
			"check that it takes the port from its arguments, and that no wrapper cuts it off from 127.0.0.1"
	}
	return p
}
