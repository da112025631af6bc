package player

import (
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// This file has the rules for a bot that a host of ours runs, such as a Python bot.

// slack is how long past its limit the engine's answer is waited for.
func (x *runner) slack() time.Duration {
	if anytime, ok := x.dialogue.(protocol.AnytimeDialogue); ok {
		return anytime.Slack()
	}
	return 0
}

// judgeLateAnswer returns the time to charge for an answer that came within the slack, and its error.
func (x *runner) judgeLateAnswer(turn protocol.Turn, took time.Duration, err error) (time.Duration, error) {
	if x.dialogue.(protocol.AnytimeDialogue).Stopped() {
		return turn.MoveTime, err
	}
	return took, process.ErrLate
}

// lacksOwnFile reports whether the engine missed a file on a worker to which only its sources have travelled. The
// config left that file behind, so the engine must not lose a game for it.
func (x *runner) lacksOwnFile(err error) bool {
	failure, ok := errors.AsType[*protocol.Failure](err)
	return ok && failure.LacksFile && x.engine.Entry != "" && x.files != nil && !x.engine.Sandbox
}

// explain returns the cause of a failure, with advice if the engine may lack a file that did not travel.
func (x *runner) explain(f *protocol.Failure) string {
	if f.LacksFile && x.files != nil && !x.engine.KeepLog { // a contest's entrant has no config to change
		return f.Cause + "; it runs in a copy of its files, so list any that it lacks under files"
	}
	return f.Cause
}
