package dialect

import (
	"regexp"
	"slices"
)

// The placeholders of templates and patterns.
const (
	boardCells    = "board"
	side          = "side"
	opponent      = "opponent"
	blackDiscs    = "black_discs"
	whiteDiscs    = "white_discs"
	legal         = "legal"
	legalCount    = "legal_count"
	last          = "last"
	moves         = "moves"
	history       = "history"
	ownMoves      = "own_moves"
	opponentMoves = "opponent_moves"
	turnNumber    = "turn"

	depth      = "depth"
	moveTimeMS = "move_time"
	moveTimeS  = "move_time_s"
	clock      = "clock"

	askFile    = "ask_file"
	answerFile = "answer_file"
	port       = "port"

	letter        = "letter"
	capitalLetter = "LETTER"
	columnFrom1   = "column"
	rowFrom1      = "row"
	columnFrom0   = "x"
	rowFrom0      = "y"
	index         = "index"

	square  = "square"
	anyText = "any"
)

// The placeholders by where they have a value.
var (
	ofGame   = []string{side, opponent, depth, moveTimeMS, moveTimeS, clock}
	ofBoard  = []string{boardCells, blackDiscs, whiteDiscs}
	ofMoves  = []string{legal, legalCount, last, moves, history, ownMoves, opponentMoves, turnNumber}
	ofTurn   = slices.Concat(ofBoard, ofGame, ofMoves)
	ofPlaces = []string{askFile, answerFile, port}

	ofColumn = []string{letter, capitalLetter, columnFrom1, columnFrom0}
	ofRow    = []string{rowFrom1, rowFrom0}
	ofSquare = slices.Concat(ofColumn, ofRow, []string{index})
)

// {{name}} is a way to write {name}. Other braces, such as JSON's, are plain text.
var placeholder = regexp.MustCompile(`\{\{[A-Za-z_]\w*\}\}|\{[A-Za-z_]\w*\}`)

// part is plain text, or the name of a placeholder.
type part struct{ text, name string }

// split cuts a text into its parts.
func split(text string) (parts []part) {
	from := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		if at[0] > from {
			parts = append(parts, part{text: text[from:at[0]]})
		}
		if inner := text[at[0]+1 : at[1]-1]; inner[0] == '{' {
			parts = append(parts, part{text: inner})
		} else {
			parts = append(parts, part{name: inner})
		}
		from = at[1]
	}
	if from < len(text) {
		parts = append(parts, part{text: text[from:]})
	}
	return parts
}

// count returns how often the texts have any of the named placeholders.
func count(texts []string, names ...string) (n int) {
	for _, text := range texts {
		for _, p := range split(text) {
			if slices.Contains(names, p.name) {
				n++
			}
		}
	}
	return n
}

func mentions(texts []string, names ...string) bool { return count(texts, names...) > 0 }
