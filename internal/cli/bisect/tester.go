package bisect

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
	search "github.com/outflank-reversi/outflank/internal/stats/bisect"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	// sampleGames is how many games show whether a commit plays as another does.
	sampleGames = 32
	// Without an sprt in the config, the tests look for the loss that was first measured, within these bounds in Elo.
	smallestLoss, largestLoss = 10, 200
)

// unplayable says why a commit cannot be played, for a cause that lies in the commit.
type unplayable string

func (u unplayable) Error() string { return string(u) }

// tester plays commits against the good one. Each match is a tournament whose name and seed follow from the commit,
// so that the same search finds its games again.
type tester struct {
	template *config.Template
	session  *play.Session
	stderr   io.Writer
	good     spec.Commit

	goodSample search.Sample
	test       sprt.Test
	// given is true if the config has the test.
	given bool
	// suspects is how many commits the search has left, or 0 before the loss is confirmed.
	suspects int
	// playing is the name of the tournament that is being waited for, if any.
	playing string

	tried []report.TriedCommit
	// sampled has the first commit of each sample's Source, and of each Play. plays has each Source's Play.
	sampled map[string]spec.Commit
	plays   map[string]string
	// tests has the finished tests by their tournaments' names.
	tests map[string]report.Progress
}

// begin takes the settings from the match of any commit.
func (t *tester) begin(c *config.Config) {
	t.goodSample = search.Sample{Source: c.Spec.Engines[1].Files, Play: "as the good commit"}
	t.sampled = map[string]spec.Commit{t.goodSample.Source: t.good, t.goodSample.Play: t.good}
	t.plays, t.tests = map[string]string{t.goodSample.Source: t.goodSample.Play}, map[string]report.Progress{}
	t.test = sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{-smallestLoss, 0}, Alpha: sprt.DefaultRisk, Beta: sprt.DefaultRisk}
	if t.given = c.Spec.SPRT != nil; t.given {
		t.test = c.Spec.SPRT.ForLoss()
	}
}

// load reads the config as a match of a commit against the good one.
func (t *tester) load(commit spec.Commit) (*config.Config, error) {
	return t.template.Match([2]string{commit.Hash[:7], "good-" + t.good.Hash[:7]}, [2]string{commit.Hash, t.good.Hash})
}

// match is load for a match that is to be played. Its name ends in a suffix.
func (t *tester) match(commit spec.Commit, suffix string) (*config.Config, error) {
	c, err := t.load(commit)
	if err != nil {
		return nil, unplayable(err.Error()) // the bad commit has loaded, so the config itself is sound
	}
	// Another author's tournament would be refused, and two may search the same commits.
	prefix := strings.TrimSuffix(fmt.Sprintf("%.22s-%.16s", c.Spec.Name, t.session.Conn.Caller.Name), "-")
	c.Spec.Name = fmt.Sprintf("%s-bisect-%.7s-%s", prefix, commit.Hash, suffix)
	c.Spec.Note = cmp.Or(c.Spec.Note, "bisect from "+t.good.String())
	c.Spec.Bisecting = true
	return c, nil
}

// play submits a match, and returns its report once it has finished.
func (t *tester) play(commit spec.Commit, c *config.Config, doing string) (*report.Report, error) {
	p, err := t.session.Submit(wire.SubmitSubject, c)
	if err != nil {
		return nil, err
	}
	t.playing = c.Spec.Name
	display := play.NewDisplay(t.stderr, p)
	display.Label = fmt.Sprintf("%s %.7s: ", doing, commit.Hash)
	if t.suspects > 0 {
		display.Label = report.Plural(int64(t.suspects), "suspect") + ", " + display.Label
	}
	if p, err = t.session.Follow(p, display); err != nil {
		return nil, err
	}
	t.playing = ""
	own, good := c.Spec.Engines[0].Name, c.Spec.Engines[1].Name
	failed := func(engine string) bool {
		return p.DidNotBuild(engine) || p.State == report.Failed && strings.Contains(p.Reason, fmt.Sprintf("engine %q did not start", engine))
	}
	switch {
	case failed(good):
		return nil, fmt.Errorf("--good, which is %s, cannot be played: %s", t.good, report.PrintableLines(p.Reason))
	case failed(own):
		return nil, unplayable(p.Reason)
	case p.State != report.Finished:
		return nil, fmt.Errorf("%s %s: %s\nThe games are kept, and the same command goes on from them", p.Title(), p.State, report.PrintableLines(p.Reason))
	}
	return t.session.Report(p, "")
}

// sample builds a commit, and has it play the same few openings as every other. A source that has been tried plays none.
func (t *tester) sample(commit spec.Commit) (sample search.Sample, err error) {
	c, err := t.match(commit, "sample")
	if err != nil {
		return sample, err
	}
	sample.Source = c.Spec.Engines[0].Files
	if play, known := t.plays[sample.Source]; known {
		t.noteSame(commit, t.sampled[sample.Source], "has the same source as")
		return search.Sample{Source: sample.Source, Play: play}, nil
	}
	c.Spec.SPRT, c.Spec.Games = nil, sampleGames
	if c.Spec.Openings != (spec.Openings{}) {
		c.Spec.ShareOpenings()
	}
	r, err := t.play(commit, c, "sampling")
	if err != nil {
		return sample, err
	}
	if sample.Play, err = t.playOf(r, c.Spec.Engines[0].Name); err != nil {
		return sample, err
	}
	t.sampled[sample.Source], t.plays[sample.Source] = commit, sample.Play
	if other, known := t.sampled[sample.Play]; known {
		t.noteSame(commit, other, fmt.Sprintf("plays the same %d games as", r.Games))
	} else if sample.Play != "" {
		t.sampled[sample.Play] = commit
	}
	t.entry(commit).Games += r.Games
	return sample, nil
}

// playOf hashes the games of a sample, as the tried engine saw them. It returns "" after any forfeit, which ends
// different engines' games alike.
func (t *tester) playOf(r *report.Report, engine string) (string, error) {
	if slices.ContainsFunc(r.Standings, func(s report.Standing) bool { return s.Forfeits > 0 }) {
		return "", nil
	} else if r.IdenticalPairs != nil && 2**r.IdenticalPairs == r.Games {
		return t.goodSample.Play, nil
	}
	var games []string
	err := output.StoredGames(t.session.Context(), t.session.Conn, spec.RunName(r.Name, r.Run), "")(func(g *gamefile.Game) error {
		games = append(games, fmt.Sprintf("%t %v %d", g.Black == engine, g.Start, g.Moves))
		return nil
	})
	slices.Sort(games)
	return fmt.Sprintf("moves %x", sha256.Sum256([]byte(strings.Join(games, "\n")))), err
}

// sequentialTest plays a commit's test with this number. Each has a seed of its own, so that their errors are independent.
func (t *tester) sequentialTest(commit spec.Commit, number int) (report.Progress, error) {
	c, err := t.match(commit, strconv.Itoa(number))
	if err != nil {
		return report.Progress{}, err
	} else if p, known := t.tests[c.Spec.Name]; known { // a merge is in the search of its branch too
		return p, nil
	}
	salt, _ := strconv.ParseUint(commit.Hash[:15], 16, 64) // git has written it
	c.Spec.Reseed(salt + uint64(number))
	c.Spec.SPRT = new(t.test)
	r, err := t.play(commit, c, "testing")
	if err != nil {
		return report.Progress{}, err
	}
	lead, entry := r.Pairings[0].Estimate, t.entry(commit)
	if len(t.tests) == 0 && !t.given && lead.High != nil {
		t.test.Bounds[0] = -max(smallestLoss, min(largestLoss, math.Round(-*lead.High)))
	}
	t.tests[c.Spec.Name] = r.Progress
	entry.Games += r.Games
	entry.Tests = append(entry.Tests, report.CommitTest{Tournament: r.Title(), Games: r.Games, Verdict: r.SPRT.Verdict, LLR: r.SPRT.LLR, Estimate: lead})
	t.say("%s: %s", commit, entry.Tests[len(entry.Tests)-1].Text())
	if r.SPRT.ForfeitsCouldDecide {
		t.say("warning: forfeits could have decided that; \"outflank status %s\" gives their cause", r.Name)
	}
	return r.Progress, nil
}

func (t *tester) noteSame(commit, other spec.Commit, relation string) {
	if commit.Hash != other.Hash {
		t.entry(commit).SameAs = other.Hash
		t.say("%s: %s %.7s", commit, relation, other.Hash)
	}
}

func (t *tester) skip(commit spec.Commit, cause error) {
	t.entry(commit).Skipped = cause.Error()
	t.say("%s: skipped, as %s", commit, report.FirstLine(cause.Error()))
}

// entry returns a commit's place among those that have been tried, which is valid until the next call.
func (t *tester) entry(commit spec.Commit) *report.TriedCommit {
	at := slices.IndexFunc(t.tried, func(c report.TriedCommit) bool { return c.Commit == commit.Hash })
	if at < 0 {
		at, t.tried = len(t.tried), append(t.tried, report.TriedCommit{Commit: commit.Hash, Subject: commit.Subject})
	}
	return &t.tried[at]
}
