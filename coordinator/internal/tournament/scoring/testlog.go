package scoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxLoggedEngines is the largest field that the test log rates. A larger one is too slow.
const maxLoggedEngines = 64

// Logged is what the test log has of a run.
type Logged struct {
	report.LoggedRun
	Measurements []Measurement `json:"measurements,omitempty"`
}

// Measurement is the result of a pairing in which a commit of the main branch played.
type Measurement struct {
	report.Strength
	Against report.FixedOpponent `json:"against"`
	// Candidate means that the opponent is a change under test, which is seldom met again.
	Candidate bool `json:"candidate,omitempty"`
}

// Logged returns the run's line in the test log, but for its time.
func (s *Score) Logged() Logged {
	t, p := &s.run.Spec, s.Progress()
	l := Logged{LoggedRun: report.LoggedRun{
		Name: p.Name, Run: p.Run, State: p.State, Author: p.Author, Note: p.Note, Next: p.Next, Format: t.Format, Games: p.Games,
	}}
	for i := range t.Engines {
		if e := &t.Engines[i]; e.Commit != nil {
			l.Commits = append(l.Commits, report.EngineCommit{Engine: e.Name, Commit: *e.Commit})
		}
	}
	l.Verdict, l.ForfeitsCouldDecide = p.FinalVerdict()
	if p.Screen != nil && p.Screen.Pairs > 0 {
		l.Screen = p.Screen.Lead()
	}
	if spec.ComparesTwo(t.Format) {
		l.Engine, l.Opponent = t.Engines[0].Name, t.Engines[1].Name
	}
	if p.Games == 0 || t.Tune != nil || len(t.Engines) > maxLoggedEngines {
		return l
	}
	l.Measurements = s.measurements()
	if spec.ComparesTwo(t.Format) {
		result := s.tallies[0].result(s.plan.Pairings[0], s.shares()[0])
		l.Estimate = result.Gap()
		return l
	}
	standings, at := s.Reporter().Brief().Standings, 0
	if t.Format == spec.Gauntlet {
		at = max(0, slices.IndexFunc(standings, func(s report.Standing) bool { return s.Name == t.Engines[0].Name }))
	}
	l.Engine, l.Estimate = standings[at].Name, standings[at].Estimate
	return l
}

// maxMeasurements keeps the line of a round robin among many commits within one message.
const maxMeasurements = 512

func (s *Score) measurements() []Measurement {
	engines := s.run.Spec.Engines
	if !slices.ContainsFunc(engines, func(e spec.Engine) bool { return isMain(e.Commit) }) {
		return nil
	}
	var againstOthers, againstCommits []Measurement
	shares := s.shares()
	for i, p := range s.plan.Pairings {
		if !s.run.Plays(p) || s.tallies[i].pairs() == 0 {
			continue
		}
		result := s.tallies[i].result(p, shares[i])
		for range 2 {
			if e, opponent := engines[result.A], engines[result.B]; isMain(e.Commit) {
				m := Measurement{
					Strength: report.Strength{Commit: *e.Commit, Games: 2 * s.tallies[i].pairs(), Estimate: result.Gap()},
					Against:  fixedOpponent(s.run, e, opponent), Candidate: opponent.Commit != nil && !isMain(opponent.Commit),
				}
				if opponent.Commit == nil {
					againstOthers = append(againstOthers, m)
				} else {
					againstCommits = append(againstCommits, m)
				}
			}
			result.A, result.B = result.B, result.A
			slices.Reverse(result.Pairs[:])
		}
	}
	all := slices.Concat(againstOthers, againstCommits) // the former are the likeliest to be met again
	return all[:min(len(all), maxMeasurements)]
}

func isMain(c *spec.Commit) bool { return c != nil && c.OnMain && !c.Modified }

// fixedOpponent identifies all that decides a pairing's result but the source of e. It leaves out the seed and the
// engines' names, which change the games but not anybody's strength.
func fixedOpponent(run *tournament.Run, e, opponent spec.Engine) report.FixedOpponent {
	t := run.Spec
	t.Seed, t.Openings.Shared = 0, 0
	fixed := report.FixedOpponent{Opponent: opponent.Name, About: describeConditions(&t, &e, &opponent)}
	e.Name, e.Dir, e.Files, e.Build, e.BuildCommand = "", "", "", spec.Build{}, nil
	opponent.Name, opponent.Dir = "", ""
	fixed.ID = fmt.Sprintf("%016x", uint64(t.Conditions().Key("main "+e.Identity(), opponent.Identity())))
	return fixed
}

func describeConditions(t *spec.Tournament, e, opponent *spec.Engine) string {
	var parts []string
	add := func(wanted bool, format string, value any) {
		if wanted {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	if opponent.Commit != nil {
		add(true, "%.7s", opponent.Commit.Hash)
	}
	add(e.Limit.Depth > 0, "depth %d", e.Limit.Depth)
	add(e.Limit.Nodes > 0, "%s nodes", report.Count(e.Limit.Nodes))
	add(e.Limit.MoveTime > 0, "%v a move", e.Limit.MoveTime)
	add(e.Limit.Clock > 0, "clock %s", e.Limit.ClockText())
	add(e.Threads > 1, "%d threads", e.Threads)
	add(t.Rules != board.Othello, "%s", t.Rules)
	return strings.Join(parts, ", ")
}
