package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// openingGroups is the most groups that telling openings apart by a further move may give.
const openingGroups = 24

// grouping sorts openings into those that begin alike.
type grouping struct {
	// of has each opening's group, and prefixes has what each group's openings begin with.
	of       []int32
	prefixes []string
}

// Openings returns an engine's results by group of openings, the most played first. It takes the openings
// that start with `beginning`, and groups them by how they go on.
func (ix *Index) Openings(engine, beginning string) ([]api.Opening, error) {
	at, err := ix.EngineNamed(engine)
	if err != nil {
		return nil, err
	}
	// Grouping comes first, as a tally for each opening would not fit the CPU's cache.
	played := make([]bool, len(ix.openings))
	for _, r := range ix.countedRows(at, oldestFirst) {
		played[r.opening] = true
	}
	numbers := make([]uint32, 0, min(len(played), len(ix.rowsByEngine[at])))
	for number, name := range ix.openings {
		if played[number] && strings.HasPrefix(name, beginning) {
			numbers = append(numbers, uint32(number))
		}
	}
	groups := ix.group(numbers, (len(beginning)-setUpLength(beginning))/2)
	list, sizes := make([]api.Opening, len(groups.prefixes)), make([]int, len(groups.prefixes))
	// places has each opening's group plus 1, or 0 for an opening that is left out. tallies[0] takes
	// those.
	places, tallies := make([]int32, len(played)), make([]tally, 1+len(list))
	for i, group := range groups.of {
		places[numbers[i]] = group + 1
		sizes[group]++
		if sizes[group] == 1 {
			list[group] = api.Opening{Opening: ix.openings[numbers[i]], Whole: true}
		}
	}
	pairings := ix.score.Plan().Pairings
	for _, r := range ix.countedRows(at, oldestFirst) {
		t, side := &tallies[places[r.opening]], r.side(pairings, at)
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

// setUpLength returns the length of the set-up position and space that an opening's text starts with, or
// 0.
func setUpLength(opening string) int {
	if opening == "" || opening[0] >= 'a' { // the text starts with a move, not a board
		return 0
	}
	return strings.LastIndexByte(opening, ' ') + 1
}

// group sorts openings into groups by their first moves: at least so many plies, and more while the groups
// stay few.
func (ix *Index) group(openings []uint32, plies int) grouping {
	groups, known := grouping{of: make([]int32, len(openings))}, map[string]int32{}
	for i, number := range openings {
		name := ix.openings[number]
		prefix := name[:min(len(name), setUpLength(name)+2*plies)]
		if i > 0 && prefix == groups.prefixes[groups.of[i-1]] { // the usual case, which spares a look-up
			groups.of[i] = groups.of[i-1]
			continue
		}
		at, ok := known[prefix]
		if !ok {
			at = int32(len(groups.prefixes))
			known[prefix], groups.prefixes = at, append(groups.prefixes, prefix)
		}
		groups.of[i] = at
	}
	for len(groups.prefixes) < len(openings) {
		finer, ok := ix.split(groups, openings)
		if !ok {
			break
		}
		groups = finer
	}
	return groups
}

// split divides the groups by one more move. It reports false if that makes too many groups, unless there
// was only one.
func (ix *Index) split(groups grouping, openings []uint32) (finer grouping, ok bool) {
	const ended = 64
	// next has, by old group and next move, the number of the new group plus 1.
	next := make([][ended + 1]int32, len(groups.prefixes))
	finer.of = make([]int32, len(openings))
	for i, number := range openings {
		name := ix.openings[number]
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
