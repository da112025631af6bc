package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/report"
)

// The most opponents that are offered for the plot of the main branch, and the most commits in it.
const maxFixedOpponents, maxPlottedCommits = 50, 1000

// shortestHash is the fewest digits that are looked for in hashes, as in git. Fewer would match by chance.
const shortestHash = 4

func (s *Service) testLog(ctx context.Context, q api.Query) (api.Page[report.LoggedRun], error) {
	lines, err := s.from.Tournaments.TestLog(ctx)
	if words := strings.Fields(strings.ToLower(norm.NFC.String(q.Search))); len(words) > 0 {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line *journal.RunLine) bool { return !hasWords(&line.LoggedRun, words) })
	}
	return api.MapPage(api.PageOf(lines, q.Window), func(line *journal.RunLine) report.LoggedRun { return line.LoggedRun }), err
}

// hasWords reports whether a run matches all the words, which are in lower case. "not:" before one reverses it.
func hasWords(run *report.LoggedRun, words []string) bool {
	fields := append(make([]string, 0, 16), run.Name, run.Author, run.Note, run.Engine, run.Opponent, run.Error)
	for i := range run.Commits {
		c := &run.Commits[i]
		fields = append(fields, c.Engine, c.Subject, c.Ref)
	}
	text := norm.NFC.String(strings.ToLower(strings.Join(fields, "\n")))
	return !slices.ContainsFunc(words, func(word string) bool {
		word, unwanted := strings.CutPrefix(word, "not:")
		return (strings.Contains(text, word) || isFactOf(run, word)) == unwanted
	})
}

// isFactOf reports whether a word is one of those that must match whole, or at the start of a hash.
func isFactOf(run *report.LoggedRun, word string) bool {
	if author, ok := strings.CutPrefix(word, "author:"); ok {
		return strings.EqualFold(author, run.Author)
	} else if verdict, ok := strings.CutPrefix(word, "verdict:"); ok {
		return verdict == run.Verdict
	} else if name, ok := strings.CutSuffix(word, "@"+strconv.Itoa(run.Run)); ok {
		return strings.EqualFold(name, run.Name)
	}
	return word == run.Verdict || word == string(run.State) || len(word) >= shortestHash &&
		slices.ContainsFunc(run.Commits, func(c report.EngineCommit) bool { return strings.HasPrefix(c.Hash, word) })
}

// series is the results against one fixed opponent.
type series struct {
	against   report.FixedOpponent
	candidate bool
	// order is 0 for the opponent that was met last, and so on.
	order    int
	byCommit map[string]point
}

// point is a commit's result, and the run that it comes from.
type point struct {
	*report.Strength
	run *journal.RunLine
}

func (s *Service) mainBranch(ctx context.Context, q api.Query) (api.MainBranch, error) {
	lines, err := s.from.Tournaments.TestLog(ctx)
	return mainBranchOf(lines, q.Opponent), err
}

// mainBranchOf takes the lines newest first. Without an opponent of the id, it chooses the first.
func mainBranchOf(lines []*journal.RunLine, id string) api.MainBranch {
	byID := map[string]*series{}
	for _, line := range lines {
		for i := range line.Measurements {
			m := &line.Measurements[i]
			s := byID[m.Against.ID]
			if s == nil {
				s = &series{m.Against, m.Candidate, len(byID), map[string]point{}}
				byID[m.Against.ID] = s
			}
			if best, met := s.byCommit[m.Commit.Hash]; !met || m.Games > best.Games {
				s.byCommit[m.Commit.Hash] = point{&m.Strength, line}
			}
		}
	}
	all := slices.DeleteFunc(slices.Collect(maps.Values(byID)), func(s *series) bool { return s.candidate && len(s.byCommit) < 2 })
	slices.SortFunc(all, func(a, b *series) int { return cmp.Or(len(b.byCommit)-len(a.byCommit), a.order-b.order) })
	result := api.MainBranch{Opponents: []api.OpponentChoice{}, Commits: []api.CommitResult{}}
	if len(all) == 0 {
		return result
	}
	chosen := max(0, slices.IndexFunc(all, func(s *series) bool { return s.against.ID == id }))
	for i, s := range all {
		if i < maxFixedOpponents || i == chosen {
			result.Opponents = append(result.Opponents, api.OpponentChoice{FixedOpponent: s.against, Commits: len(s.byCommit)})
		}
	}
	points := slices.SortedFunc(maps.Values(all[chosen].byCommit), func(a, b point) int {
		if order := a.Commit.Date.Compare(b.Commit.Date); order != 0 {
			return order
		}
		return cmp.Or(a.run.Started.Compare(b.run.Started), cmp.Compare(a.Commit.Hash, b.Commit.Hash)) // a rebase gives many commits one date
	})
	result.Opponent = all[chosen].against.ID
	for _, p := range spread(points, maxPlottedCommits) {
		result.Commits = append(result.Commits, api.CommitResult{Strength: *p.Strength, Name: p.run.Name, Run: p.run.Run})
	}
	return result
}

// spread returns at most so many of the items, at even steps from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(most-1)]
	}
	return chosen
}
