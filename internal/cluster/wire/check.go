package wire

import (
	"cmp"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// EntryCheck asks a worker to build a contest's entry, and to put it through what games would ask of it.
type EntryCheck struct {
	ID string `json:"id"`
	// Spec is a match whose first engine is the entry.
	Spec spec.Tournament `json:"spec"`
}

// Longest is more than the check can take on a worker that keeps to its timeouts.
func (c *EntryCheck) Longest() time.Duration {
	const starts, moves = 16, 128
	t := c.Spec.Timeouts
	return time.Minute + 4*cmp.Or(t.Build, spec.DefaultBuildTimeout) + starts*t.Start + moves*t.Move
}

// CheckPoll asks for an EntryCheck on behalf of a worker's slot, which is free to make it. Its progress and its outcome
// go back in a Heartbeat. The fields that it shares with Heartbeat mean the same.
type CheckPoll struct {
	Protocol int    `json:"protocol"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	Version  string `json:"version"`
	// SlotToCheck is always true.
	SlotToCheck bool `json:"slot_to_check"`
}

// CheckPollReply answers a CheckPoll at once.
type CheckPollReply struct {
	// Check is nil if none is waiting.
	Check *EntryCheck `json:"check,omitempty"`
}

// CheckOutcome is how a worker's check of an entry ended.
type CheckOutcome struct {
	report.EntryCheck
	// Obstacle says why the worker could not make the check. The entry has then neither passed nor failed.
	Obstacle string `json:"obstacle,omitempty"`
	// Suspect means that the entry may have caused the obstacle: its own steps had begun, and the machine lacks nothing now.
	Suspect bool `json:"suspect,omitempty"`
}

// Bounds on what is told of a check.
const (
	maxCheckLine  = 300 // bytes
	maxCheckLines = 30
	maxCheckSteps = 16
)

// ClipCheckLine returns the start of a text as one printable line.
func ClipCheckLine(text string) string {
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxCheckLine)], "") }
	return clip(report.PrintableLine(clip(text)))
}

func clipCheckLines(lines []string, most int) (clipped []string) {
	for _, line := range lines[max(0, len(lines)-most):] {
		clipped = append(clipped, ClipCheckLine(line))
	}
	return clipped
}

// ClipCheck returns a copy of a worker's account of a check that is printable and of bounded size. It drops a position
// or a move that is none.
func ClipCheck(c report.EntryCheck) report.EntryCheck {
	clipped := report.EntryCheck{
		Doing: ClipCheckLine(c.Doing), Passed: clipCheckLines(c.Passed, maxCheckSteps), Steps: max(0, min(c.Steps, maxCheckSteps)),
		Log: clipCheckLines(c.Log, maxCheckLines), Moves: ClipCheckLine(c.Moves),
	}
	f := c.Failure
	if f == nil {
		return clipped
	}
	clipped.Failure = &report.CheckFailure{
		Step: ClipCheckLine(f.Step), Cause: ClipCheckLine(f.Cause), Output: clipCheckLines(f.Output, maxCheckLines), Advice: ClipCheckLine(f.Advice),
	}
	if p, err := record.ParsePosition(f.Position); err == nil {
		clipped.Failure.Position = p.String()
	}
	if s, ok := board.ParseSquare(f.Move); ok {
		clipped.Failure.Move = s.String()
	}
	return clipped
}
