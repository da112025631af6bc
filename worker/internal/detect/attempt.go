package detect

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/check"
)

// Attempt is one trial of a bot under one entry.
type Attempt struct {
	// Entry is what a config would say.
	Entry config.Entry
	// Hurry has the settings that shortened the bot's time, if any.
	Hurry []string
	check.Trial

	engine *spec.Engine
	// realPaths turns the paths of the copy that the bot ran in into those of its own folder.
	realPaths *strings.Replacer
}

// attempt fills in a's Trial. It calls progress as check.Try does.
func (d *Detector) attempt(ctx context.Context, s *scratch, a *Attempt, progress func(*check.Trial)) {
	e, entry := a.engine, a.Entry.With(a.Hurry...).With("name="+a.engine.Protocol)
	a.realPaths = strings.NewReplacer()
	// A module has no folder, listed files are copied as it is, and a wrapper may hide what the copy's links lead to.
	if e.Wasm == "" && e.Wrapper == nil && (e.Files == "" || e.Entry != "") {
		reachesUp := strings.Contains(strings.Join(e.Command, " ")+e.Python, "..")
		if original, dir, ok := s.copyOf(program.ExpandHome(e.Dir), reachesUp); ok {
			entry, a.realPaths = entry.With("dir="+strconv.Quote(dir)), strings.NewReplacer(dir, original)
		}
	}
	loaded, err := entry.Load()
	if err != nil {
		a.Err = err
		return
	}
	p, closePlayer, err := d.NewPlayer(loaded)
	if err != nil {
		a.Err = err
		return
	}
	defer closePlayer()
	a.Trial = check.Try(ctx, p, &loaded.Spec.Engines[0], progress)
}

// Protocol names what the bot was spoken to in.
func (a *Attempt) Protocol() string { return a.engine.Protocol }

// UsesItsTime reports whether the bot thinks for as long as it is told to, so that its default time would be slow.
func (a *Attempt) UsesItsTime() bool {
	return a.Hurry != nil && a.Moves > 0 && a.Slowest > 30*time.Millisecond
}

// identifies reports whether the attempt, though it may have failed, shows that the protocol is the bot's.
func (a *Attempt) identifies() bool {
	return a.Started && hasOwnHandshake(a.engine) || a.Moves > 1
}

// nearness is higher for an attempt that got further. It is 0 if the bot gave no sign of knowing the protocol.
func (a *Attempt) nearness() int {
	signs := []bool{
		a.Misplayed(),
		a.Started && a.engine.Dialect.NeedsMachine() && !a.engine.Speaks().NoHandshake, // it connected
		a.Started && a.engine.Python != "",
		a.answeredIllegally(),
		a.Moves > 0,
		a.identifies(),
		a.Err == nil,
	}
	nearness := 0
	for weight, sign := range signs {
		if sign {
			nearness += 1 << weight
		}
	}
	return nearness
}
