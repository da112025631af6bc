package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/outflank-reversi/outflank/engine/board"
)

// The layout of a WTHOR file.
const (
	wthorHeaderSize    = 16
	wthorGameSize      = 68
	wthorGameSize10x10 = 104

	// Offsets in the header.
	gameCountOffset, nameCountOffset, yearOffset, boardSizeOffset, puzzlesOffset, solvedEmptiesOffset = 4, 8, 10, 12, 13, 14
	// Offsets in a game.
	eventOffset, blackOffset, whiteOffset, discsOffset, theoryOffset, movesOffset = 0, 2, 4, 6, 7, 8

	// noDiscs is Outflank's own score for a game without a result, which WTHOR has no
	// way to mark.
	noDiscs = 255
	// theoryTag names the Tag for WTHOR's theoretical score: Black's discs under
	// perfect play from a given number of empty squares.
	theoryTag, theoryLayout = "Theoretical", "%d at %d empties"
	// unsolved is the header's count of solved empty squares in a file without
	// theoretical scores. With one square empty, the theoretical score is just the
	// real score.
	unsolved = 1
)

var le = binary.LittleEndian

// ReadWTHOR reads a .wtb file. A player or event that is missing from names is
// named by its number, such as "#346".
func ReadWTHOR(r io.Reader, names *WTHORNames) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		in := bufio.NewReaderSize(r, 1<<16)
		header, err := readWTHORHeader(in)
		if err != nil {
			yield(nil, err)
			return
		}
		data, games := gameBuffer(header), int(le.Uint32(header[gameCountOffset:]))
		for place := 1; ; place++ {
			n, err := io.ReadFull(in, data)
			switch {
			case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
				if place <= games || len(bytes.Trim(data[:n], "\x00\x1a\r\n")) > 0 {
					yield(nil, &Error{place, fmt.Sprintf("the file is cut off here; its header counts %d games", games)})
				}
				return
			case err != nil:
				yield(nil, err)
				return
			case place == games+1:
				if !yield(nil, &Error{place, fmt.Sprintf("the header counts %d games, but more follow", games)}) {
					return
				}
			}
			var g *Game
			if len(data) == wthorGameSize10x10 {
				err = unsupportedSize("10")
			} else {
				g, err = wthorGame(header, data, names)
			}
			if g != nil {
				g.Place = place
			}
			if !yield(g, errorAt(place, err)) {
				return
			}
		}
	}
}

func readWTHORHeader(r io.Reader) ([]byte, error) {
	header := make([]byte, wthorHeaderSize)
	if _, err := io.ReadFull(r, header); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("it is shorter than a WTHOR header")
	} else if err != nil {
		return nil, err
	}
	switch size := header[boardSizeOffset]; {
	case size > 26 || header[puzzlesOffset] > 1:
		return nil, errors.New("it does not start with a WTHOR header")
	case size != 0 && size != 8 && size != 10:
		return nil, unsupportedSize(strconv.Itoa(int(size)))
	case header[puzzlesOffset] == 1:
		return nil, errors.New("it holds WTHOR puzzles, not games")
	case le.Uint32(header[gameCountOffset:]) == 0 && le.Uint16(header[nameCountOffset:]) > 0:
		return nil, errors.New("it holds WTHOR names, not games")
	}
	return header, nil
}

func gameBuffer(header []byte) []byte {
	if header[boardSizeOffset] == 10 {
		return make([]byte, wthorGameSize10x10)
	}
	return make([]byte, wthorGameSize)
}

func wthorGame(header, data []byte, names *WTHORNames) (*Game, error) {
	g := &Game{
		Event: names.events.name(le.Uint16(data[eventOffset:])),
		Black: names.players.name(le.Uint16(data[blackOffset:])),
		White: names.players.name(le.Uint16(data[whiteOffset:])),
		Start: board.Othello.Start(),
	}
	if year := le.Uint16(header[yearOffset:]); year != 0 {
		g.Date = strconv.Itoa(int(year))
	}
	if discs := int(data[discsOffset]); discs <= 64 {
		g.setMargin(2*discs - 64)
	} else if discs != noDiscs {
		return nil, fmt.Errorf("the score is %d discs, more than the 64 of an 8x8 board", discs)
	}
	if empties := cmp.Or(header[solvedEmptiesOffset], 22); empties != unsolved && data[theoryOffset] <= 64 {
		g.Tags = []Tag{{theoryTag, fmt.Sprintf(theoryLayout, data[theoryOffset], empties)}}
	}
	r := replay{position: g.Start}
	for i, code := range bytes.TrimRight(data[movesOffset:], "\x00") {
		row, column := code/10-1, code%10-1
		if row > 7 || column > 7 {
			return nil, fmt.Errorf("move %d is the byte %d, which is no square", i+1, code)
		}
		if err := r.play(board.Square(8*row + column)); err != nil {
			return nil, err
		}
	}
	g.Moves = r.moves
	return g, nil
}
