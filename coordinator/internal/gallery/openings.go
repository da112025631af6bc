package gallery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/api"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Openings are told apart by as many moves as keep them within this many groups.
const openingGroups = 24

// grouping sorts openings into those that begin alike.
type grouping struct {
	// of has each opening's group, and heads what each group's openings begin with.
	of    []int32
	heads []string
}

// Openings groups an engine's games that begin with some moves by how they go on, the commonest first.
func (g *Gallery) Openings(engine, beginning string) ([]api.Opening, error) {
	at, err := g.EngineNamed(engine)
	if err != nil {
		return nil, err
	}
	tallies := make([]tally, len(g.openings))
	for r, side := range g.pairsOf(at) {
		tallies[r.opening].add(r.lead(side, 0), r.terminations[0])
		tallies[r.opening].add(r.lead(side, 1), r.terminations[1])
	}
	names := make([]string, 0, len(tallies))
	for i, name := range g.openings {
		if tallies[i].games > 0 && strings.HasPrefix(name, beginning) {
			tallies[len(names)] = tallies[i]
			names = append(names, name)
		}
	}
	groups := group(names, (len(beginning)-setUpLength(beginning))/2)
	list, totals := make([]api.Opening, len(groups.heads)), make([]report.Totals, len(groups.heads))
	for i, at := range groups.of {
		if o := &list[at]; totals[at].Games == 0 {
			o.Opening, o.Whole = names[i], true
		} else if o.Whole {
			o.Opening, o.Whole = groups.heads[at], false
		}
		totals[at].Add(tallies[i].totals())
	}
	for at := range list {
		list[at].Record = totals[at].Record()
	}
	slices.SortFunc(list, func(a, b api.Opening) int {
		return cmp.Or(cmp.Compare(b.Games, a.Games), cmp.Compare(a.Opening, b.Opening))
	})
	return list, nil
}

func setUpLength(opening string) int {
	if opening == "" || opening[0] >= 'a' { // a move, and not a square of a board
		return 0
	}
	return strings.LastIndexByte(opening, ' ') + 1
}

// group tells different openings apart by at least so many plies.
func group(names []string, plies int) grouping {
	groups, known := grouping{of: make([]int32, len(names))}, map[string]int32{}
	for i, name := range names {
		head := name[:min(len(name), setUpLength(name)+2*plies)]
		if i > 0 && head == groups.heads[groups.of[i-1]] { // as nearly always
			groups.of[i] = groups.of[i-1]
			continue
		}
		at, ok := known[head]
		if !ok {
			at = int32(len(groups.heads))
			known[head], groups.heads = at, append(groups.heads, head)
		}
		groups.of[i] = at
	}
	for len(groups.heads) < len(names) {
		finer, ok := groups.split(names)
		if !ok {
			break
		}
		groups = finer
	}
	return groups
}

// split goes one move further, unless that makes too many of several groups.
func (g grouping) split(names []string) (finer grouping, ok bool) {
	const ended = 64
	// next has a new group's number, plus 1, by the old group and the move.
	next := make([][ended + 1]int32, len(g.heads))
	finer.of = make([]int32, len(names))
	for i, name := range names {
		length, move := len(g.heads[g.of[i]]), ended
		if length < len(name) {
			length, move = length+2, int(name[length]-'a')+8*int(name[length+1]-'1')
		}
		at := &next[g.of[i]][move]
		if *at == 0 {
			if finer.heads = append(finer.heads, name[:length]); len(g.heads) > 1 && len(finer.heads) > openingGroups {
				return finer, false
			}
			*at = int32(len(finer.heads))
		}
		finer.of[i] = *at - 1
	}
	return finer, true
}
