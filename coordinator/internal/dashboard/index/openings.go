package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// Openings are told apart by as many moves as keep them within this many groups.
const openingGroups = 24

// grouping sorts openings into those that begin alike.
type grouping struct {
	// of has each opening's group, and heads what each group's openings begin with.
	of       []int32
	prefixes []string
}

// Openings groups an engine's games that begin with some moves by how they go on, the commonest first.
func (g *Index) Openings(engine, beginning string) ([]api.Opening, error) {
	at, err := g.EngineNamed(engine)
	if err != nil {
		return nil, err
	}
	// Grouping comes first, as a tally for each opening would not fit the CPU's cache.
	played := make([]bool, len(g.openings))
	for r := range g.pairsOf(at) {
		played[r.opening] = true
	}
	numbers := make([]uint32, 0, min(len(played), len(g.rowsByEngine[at])))
	for number, name := range g.openings {
		if played[number] && strings.HasPrefix(name, beginning) {
			numbers = append(numbers, uint32(number))
		}
	}
	groups := g.group(numbers, (len(beginning)-setUpLength(beginning))/2)
	list, sizes := make([]api.Opening, len(groups.prefixes)), make([]int, len(groups.prefixes))
	// places has each opening's group, plus 1: the first tally takes the openings that are left out.
	places, tallies := make([]int32, len(played)), make([]tally, 1+len(list))
	for i, group := range groups.of {
		places[numbers[i]] = group + 1
		sizes[group]++
		if sizes[group] == 1 {
			list[group] = api.Opening{Opening: g.openings[numbers[i]], Whole: true}
		}
	}
	for r, side := range g.pairsOf(at) {
		t := &tallies[places[r.opening]]
		t.add(r.lead(side, 0), r.terminations[0])
		t.add(r.lead(side, 1), r.terminations[1])
	}
	for group := range list {
		if sizes[group] > 1 {
			list[group] = api.Opening{Opening: groups.prefixes[group]}
		}
		list[group].Record = tallies[group+1].totals().Record()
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
func (g *Index) group(openings []uint32, plies int) grouping {
	groups, known := grouping{of: make([]int32, len(openings))}, map[string]int32{}
	for i, number := range openings {
		name := g.openings[number]
		head := name[:min(len(name), setUpLength(name)+2*plies)]
		if i > 0 && head == groups.prefixes[groups.of[i-1]] { // as nearly always
			groups.of[i] = groups.of[i-1]
			continue
		}
		at, ok := known[head]
		if !ok {
			at = int32(len(groups.prefixes))
			known[head], groups.prefixes = at, append(groups.prefixes, head)
		}
		groups.of[i] = at
	}
	for len(groups.prefixes) < len(openings) {
		finer, ok := g.split(groups, openings)
		if !ok {
			break
		}
		groups = finer
	}
	return groups
}

// split goes one move further, unless that makes too many of several groups.
func (g *Index) split(groups grouping, openings []uint32) (finer grouping, ok bool) {
	const ended = 64
	// next has a new group's number, plus 1, by the old group and the move.
	next := make([][ended + 1]int32, len(groups.prefixes))
	finer.of = make([]int32, len(openings))
	for i, number := range openings {
		name := g.openings[number]
		length, move := len(groups.prefixes[groups.of[i]]), ended
		if length < len(name) {
			length, move = length+2, int(name[length]-'a')+8*int(name[length+1]-'1')
		}
		at := &next[groups.of[i]][move]
		if *at == 0 {
			finer.prefixes = append(finer.prefixes, name[:length])
			if len(groups.prefixes) > 1 && len(finer.prefixes) > openingGroups {
				return finer, false
			}
			*at = int32(len(finer.prefixes))
		}
		finer.of[i] = *at - 1
	}
	return finer, true
}
