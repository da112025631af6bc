// Package opening chooses the moves that each pair starts with.
package opening

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Book is a list of openings that lead to different positions.
type Book struct {
	data    []byte   // the stored form: for each opening its length, then its squares
	offsets []uint32 // where in data each opening's length is
	// setUpPositions has, by the opening's index, each start position that is not the rules' own. In data such a
	// position goes before the length, as setUpMarker, two bitboards and the side to move.
	setUpPositions map[int]board.Position
}

const setUpMarker, setUpSize = 0xff, 18

// HasPositions reports whether any opening begins on another board than the rules' own.
func (b *Book) HasPositions() bool { return len(b.setUpPositions) > 0 }

// playable reports whether a game can start from a set-up position.
func playable(p board.Position) bool {
	return referee.CentreFilled(p) && p.Mover&p.Other == 0 && p.Turn <= board.White
}

// setStart records the start position of the opening that is added next.
func (b *Book) setStart(p board.Position) {
	if b.setUpPositions == nil {
		b.setUpPositions = map[int]board.Position{}
	}
	b.setUpPositions[b.Len()] = p
}

func (b *Book) addFrom(p board.Position, moves []board.Square) {
	b.setStart(p)
	b.data = binary.LittleEndian.AppendUint64(append(b.data, setUpMarker), p.Mover)
	b.data = append(binary.LittleEndian.AppendUint64(b.data, p.Other), byte(p.Turn))
	b.add(moves)
}

// Len counts the openings.
func (b *Book) Len() int { return len(b.offsets) }

// Bytes returns the form in which the book is stored. That depends only on the openings, and not on the format of
// the file that they came from.
func (b *Book) Bytes() []byte { return b.data }

// Hash returns the SHA-256 of Bytes, which identifies the book.
func (b *Book) Hash() string {
	sum := sha256.Sum256(b.data)
	return hex.EncodeToString(sum[:])
}

func (b *Book) add(moves []board.Square) {
	b.offsets = append(b.offsets, uint32(len(b.data)))
	b.data = append(b.data, byte(len(moves)))
	for _, move := range moves {
		b.data = append(b.data, byte(move))
	}
}

func (b *Book) appendOpening(moves []board.Square, i int) []board.Square {
	at := int(b.offsets[i])
	for _, move := range b.data[at+1:][:b.data[at]] {
		moves = append(moves, board.Square(move))
	}
	return moves
}

// decode reverses Bytes. It checks every position and move, since data may be damaged.
func decode(rules board.Rules, data []byte) (*Book, error) {
	damaged := errors.New("the stored openings are damaged")
	b := &Book{data: data}
	for at := 0; at < len(data); at += 1 + int(data[at]) {
		p := rules.Start()
		if rest := data[at:]; rest[0] == setUpMarker && len(rest) > setUpSize {
			p = board.Position{Mover: binary.LittleEndian.Uint64(rest[1:]), Other: binary.LittleEndian.Uint64(rest[9:]), Turn: board.Colour(rest[17])}
			at += setUpSize
			if !playable(p) {
				return nil, damaged
			}
			b.setStart(p)
		}
		if at+int(data[at]) >= len(data) {
			return nil, damaged
		}
		var ok bool
		for _, move := range data[at+1:][:data[at]] {
			if p, ok = p.Follow(board.Square(move)); !ok {
				return nil, damaged
			}
		}
		b.offsets = append(b.offsets, uint32(at))
	}
	if b.Len() == 0 {
		return nil, damaged
	}
	return b, nil
}

// positionSet is a set of positions, in which mirror images count as the same.
type positionSet map[board.Position]struct{}

// add reports whether p is new.
func (seen positionSet) add(p board.Position) bool {
	before := len(seen)
	seen[p.Canonical()] = struct{}{}
	return len(seen) > before
}
