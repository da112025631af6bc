package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// WTHORWriter writes the games of a .wtb file, but not its header. The header
// counts the games, so call Header after the last game and put it at the start of
// the file.
type WTHORWriter struct {
	w     io.Writer
	names *WTHORNames
	games uint32
	// The header has one year and one count of solved empty squares for all
	// the games. The first game sets both.
	year          uint16
	solvedEmpties byte
}

// NewWTHORWriter returns a writer of games to w. It adds their players and events
// to names.
func NewWTHORWriter(w io.Writer, names *WTHORNames) *WTHORWriter {
	return &WTHORWriter{w: w, names: names, solvedEmpties: unsolved}
}

var yearInDate = regexp.MustCompile(`\b\d{4}`)

// Write writes a game, and reports what WTHOR cannot hold. The moves are written
// as they are, not reflected to start with f5 as is usual in WTHOR. A game of
// anti-othello is an error.
func (w *WTHORWriter) Write(g *Game) ([]Loss, error) {
	var lost losses
	var data [wthorGameSize]byte
	if g.isAnti() {
		return nil, errors.New("WTHOR cannot hold a game of anti-othello")
	}
	if w.games == math.MaxUint32 {
		return nil, fmt.Errorf("a WTHOR file holds at most %d games", w.games)
	}
	for _, field := range [...]struct {
		at   int
		list *nameList
		name string
	}{{eventOffset, &w.names.events, g.Event}, {blackOffset, &w.names.players, g.Black}, {whiteOffset, &w.names.players, g.White}} {
		number, err := field.list.number(field.name, &lost)
		if err != nil {
			return nil, err
		}
		le.PutUint16(data[field.at:], number)
	}
	data[discsOffset] = wthorDiscs(g, &lost)
	data[theoryOffset] = w.theoreticalScore(g, data[discsOffset], &lost)
	w.noteDate(g, &lost)
	if g.Start == board.Othello.Start() {
		for i, move := range g.Moves[:min(60, len(g.Moves))] {
			data[movesOffset+i] = byte(11 + move/8*10 + move%8)
		}
	} else {
		lost.add("a start other than Othello's", "the game keeps its players and result, but NOT its start and moves")
	}
	lost.addIf(g.Pair != "", "pair")
	lost.addIf(!g.normalEnd(), "termination")
	lost.addIf(len(g.Scores) > 0, "scores")
	lost.addNotes(g.Notes)
	for _, tag := range g.Tags {
		lost.addIf(tag.Name != theoryTag, tag.Name)
	}
	w.games++
	_, err := w.w.Write(data[:])
	return lost, err
}

func wthorDiscs(g *Game, lost *losses) byte {
	if discs, ok := g.blackDiscs(); ok {
		return byte(discs)
	}
	sign := int(2*g.Result) - 1
	switch {
	case !g.HasResult:
		lost.add("a game without a result", "its score is 255, which other programs may refuse")
		return noDiscs
	case g.HasMargin && scoreOf(g.Margin) == g.Result:
		lost.add("an odd margin", "the winner gets one more disc")
		return byte(32 + (g.Margin+sign)/2)
	case g.HasMargin || sign != 0:
		lost.add("a result without a margin that fits it", "it becomes 33-31, 32-32 or 31-33")
	}
	return byte(32 + sign)
}

func (w *WTHORWriter) theoreticalScore(g *Game, played byte, lost *losses) byte {
	var discs, empties byte
	value := g.tag(theoryTag)
	if value != "" {
		if _, err := fmt.Sscanf(value, theoryLayout, &discs, &empties); err == nil && w.games == 0 {
			w.solvedEmpties = empties
		}
		if empties == w.solvedEmpties {
			return discs
		}
		lost.add(theoryTag, "")
	}
	if w.solvedEmpties == unsolved {
		return played
	}
	return noDiscs
}

func (w *WTHORWriter) noteDate(g *Game, lost *losses) {
	if w.games == 0 {
		year, _ := strconv.Atoi(yearInDate.FindString(g.Date)) // 0 is unknown
		w.year = uint16(year)
	}
	if cmp.Or(g.Date, "0") != strconv.Itoa(int(w.year)) {
		lost.add("the date of each game", "all get the year of the first")
	}
}

// Header returns the 16 bytes that go before the games written so far.
func (w *WTHORWriter) Header(created time.Time) []byte {
	header := wthorHeader(created)
	le.PutUint32(header[gameCountOffset:], w.games)
	le.PutUint16(header[yearOffset:], w.year)
	header[boardSizeOffset], header[solvedEmptiesOffset] = 8, w.solvedEmpties
	return header
}

func wthorHeader(created time.Time) []byte {
	header := make([]byte, wthorHeaderSize)
	year, month, day := created.Date()
	header[0], header[1], header[2], header[3] = byte(year/100), byte(year%100), byte(month), byte(day)
	return header
}
