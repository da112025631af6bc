package record

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ReadGGF reads the Generic Game Format. The two games of a synchro match get the
// same Pair, unless a comment from AppendGGF gives it. If a game has komi, Result takes the komi into account and Margin
// does not.
func ReadGGF(r io.Reader) iter.Seq2[*Game, error] {
	var unpaired Game // the first game of a pair, until the second is read
	pairs := 0
	return readRecords(r, func(s *scanner) (*Game, error) {
		previous := unpaired
		unpaired = Game{}
		g, err := readGGF(s)
		if g == nil || err != nil {
			return nil, err
		}
		switch {
		case !g.synchro || g.Pair != "":
		case previous.Pair != "" && previous.Start == g.Start && previous.Black == g.White && previous.White == g.Black:
			g.Pair = previous.Pair
		default:
			// The hash keeps the pairs of different files apart.
			pairs++
			sum := crc32.ChecksumIEEE([]byte(g.Date + g.Black + g.White + FormatTranscript(g.Moves)))
			g.Pair = fmt.Sprintf("%08x-%d", sum, pairs)
			unpaired = g.Game
		}
		return &g.Game, nil
	}, func(s *scanner) {
		for s.peek() != endOfText && !s.lookingAt("(;") {
			s.skip()
		}
	})
}

// ggfParser builds a Game from the tags of one GGF record.
type ggfParser struct {
	Game
	replay
	seen             map[string]bool
	gameType, result string
	resultLine       int
	synchro          bool
	hasNotes         bool // some move has a time or an evaluation
}

func readGGF(s *scanner) (*ggfParser, error) {
	// A server's archive starts each line with its number of games.
	for s.skipBetweenRecords(); isDigit(s.peek()); s.skipBetweenRecords() {
		s.skip()
	}
	if s.peek() == endOfText {
		return nil, nil
	}
	g := &ggfParser{Game: Game{Place: s.line, Start: board.Othello.Start()}, seen: map[string]bool{}}
	g.position = g.Start
	if !s.accept("(;") {
		return nil, s.errorf(`%.20q is not the start of a GGF game, which is "(;"`, s.peekBytes(20))
	}
	cutOff := &Error{g.Place, `the game is cut off before its closing ";)"`}
	for {
		s.takeWhile(func(c int) bool { return isSpace(c) || c == ';' })
		if s.accept(")") {
			return g, g.finish()
		}
		line, key := s.line, strings.ToUpper(s.takeWhile(inName))
		s.takeWhile(isSpace)
		if s.peek() == endOfText || s.lookingAt("(;") {
			return nil, cutOff
		}
		if key == "" || !s.accept("[") {
			return nil, s.errorf("%.20q is not a tag such as PB[name]", key+string(s.peekBytes(12)))
		}
		value, ok := ggfValue(s)
		if !ok {
			return nil, cutOff
		}
		if err := g.setTag(key, parseTagValue(value), line); err != nil {
			return nil, errorAt(line, err)
		}
	}
}

// ggfValue reads a tag's value and its closing bracket. It fails if the text ends,
// or the next game starts, before the bracket.
func ggfValue(s *scanner) (string, bool) {
	value := make([]byte, 0, 128)
	for {
		c := s.peek()
		if c == endOfText || c == '(' && s.lookingAt("(;GM[") {
			return "", false
		}
		s.next()
		if c == ']' {
			return string(value), true
		}
		if c == '\\' && strings.ContainsRune(`\];`, rune(s.peek())) {
			c = s.next()
		}
		value = append(value, byte(c))
	}
}

// ggfTagNames maps GGF's tag names to PGN's.
var ggfTagNames = map[string]string{"PC": "Site", "RB": "BlackElo", "RW": "WhiteElo"}

func (g *ggfParser) setTag(key, value string, line int) error {
	switch key {
	case "B":
		return g.move(board.Black, value)
	case "W":
		return g.move(board.White, value)
	case "GM", "PB", "PW", "BO", "RE":
		if g.seen[key] {
			return fmt.Errorf("%s comes twice, as if two games ran together", key)
		}
		g.seen[key] = true
	}
	switch key {
	case "GM":
		if !strings.EqualFold(value, "othello") && !strings.EqualFold(value, "reversi") {
			return fmt.Errorf("the game is %.20q, not Othello", value)
		}
	case "PB":
		g.Black = value
	case "PW":
		g.White = value
	case "DT":
		g.Date = ggfDate(value)
	case "RE":
		g.result, g.resultLine = value, line
	case "TY":
		return g.setGameType(value)
	case "BO":
		return g.setBoard(value)
	case "CO":
		if pair, ok := strings.CutPrefix(value, ggfPairComment); ok {
			g.Pair = pair
			return nil
		}
		for _, name := range ggfCommentTags {
			encoded, ours := strings.CutPrefix(value, "outflank "+name+" ")
			if decoded, err := url.PathUnescape(encoded); ours && err == nil {
				return g.addTag(name, decoded)
			}
		}
		return g.addTag(key, value)
	default:
		if name, ok := ggfTagNames[key]; ok {
			key = name
		}
		return g.addTag(key, value)
	}
	return nil
}

func ggfDate(value string) string {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil && len(value) > len("20060102") {
		return time.Unix(int64(seconds), 0).UTC().Format("2006.01.02_15:04:05.MST")
	}
	return value
}

// ggfSize finds the board size in a TY tag. The size is the first number, unless
// that number follows an r and so counts the discs of a random start.
var ggfSize = regexp.MustCompile(`^[^r\d]*(\d+)`)

// ggfAnti matches the TY tag of an anti game, which has an a among its letters.
var ggfAnti = regexp.MustCompile(`(?i)^[sbwkr\d]*a[sbwkr\d]*$`)

func (g *ggfParser) setGameType(value string) error {
	if ggfAnti.MatchString(value) {
		g.Rules = board.AntiOthello
	}
	g.gameType, g.synchro = value, strings.ContainsAny(value, "sS")
	if size := ggfSize.FindStringSubmatch(value); size != nil && size[1] != "8" {
		return unsupportedSize(size[1])
	}
	return nil
}

func (g *ggfParser) setBoard(value string) (err error) {
	squares := strings.TrimLeft(value, "0123456789")
	if size := value[:len(value)-len(squares)]; size != "8" && size != "" {
		return unsupportedSize(size)
	}
	if len(g.moves) > 0 {
		return errors.New("BO comes after the moves")
	}
	g.Start, err = ParsePosition(squares)
	g.position = g.Start
	return err
}

// move plays a move written as SQUARE/EVAL/TIME. EVAL and TIME may be blank or
// absent.
func (g *ggfParser) move(side board.Colour, value string) error {
	word, rest, _ := strings.Cut(value, "/")
	word = strings.TrimSpace(word)
	move, ok := board.ParseSquare(word)
	if !ok {
		if word == "" || passLength(word) != len(word) {
			return notAMove(word)
		}
		return g.pass()
	}
	if err := g.playAs(side, move); err != nil {
		return err
	}
	note, ok := ggfNote(rest)
	if !ok {
		return fmt.Errorf("%.30q is not a move, an evaluation and a time", value)
	}
	g.Notes, g.hasNotes = append(g.Notes, note), g.hasNotes || note != Note{}
	return nil
}

func ggfNote(text string) (note Note, ok bool) {
	eval, clock, _ := strings.Cut(text, "/")
	note.HasEval = strings.TrimSpace(eval) != ""
	if note.HasEval {
		if note.Eval, ok = parseFinite(eval); !ok {
			return note, false
		}
	}
	// A time is [[hours:]minutes:]seconds, and may have a count of moves after a comma.
	clock, _, _ = strings.Cut(clock, ",")
	if strings.TrimSpace(clock) == "" {
		return note, true
	}
	seconds := 0.0
	for part := range strings.SplitSeq(clock, ":") {
		n, ok := parseFinite(part)
		seconds = 60*seconds + n
		if !ok || math.Abs(seconds) > 1e9 {
			return note, false
		}
	}
	note.Time = time.Duration(math.Round(max(0, seconds)*1e6)) * time.Microsecond
	return note, true
}

func parseFinite(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && math.Abs(n) <= math.MaxFloat64
}

var ggfEndings = map[string]string{"": "", "r": "resign", "t": "time", "s": "adjudicated"}

func (g *ggfParser) finish() error {
	if len(g.seen) == 0 && len(g.moves) == 0 {
		return &Error{g.Place, "the game is empty"}
	}
	g.Moves = g.moves
	if !g.hasNotes {
		g.Notes = nil
	}
	if g.gameType != g.ggfGameType(g.synchro) {
		if err := g.addTag("TY", g.gameType); err != nil {
			return errorAt(g.Place, err)
		}
	}
	number, suffix, _ := strings.Cut(strings.ToLower(g.result), ":")
	if number == "" || number == "?" || suffix == "l" { // adjourned
		return nil
	}
	lead, isNumber := parseFinite(number)
	ending, isEnding := ggfEndings[suffix]
	discs := lead + g.komi()
	if !isNumber || !isEnding || math.Abs(lead) > 64+math.Abs(g.komi()) {
		return &Error{g.resultLine, fmt.Sprintf("the result %.20q is not a margin from -64 to +64, such as +4.000 or -64.000:r", g.result)}
	}
	// RE has only three decimals and komi may have more, so allow for rounding.
	if whole := math.Round(discs); math.Abs(discs-whole) < 0.01 && math.Abs(whole) <= 64 {
		g.setMargin(int(whole))
	}
	g.setScore(scoreOf(lead))
	g.Termination = ending
	return nil
}

func (g *Game) komi() float64 {
	if komi, ok := parseFinite(g.tag("KM")); ok {
		return komi
	}
	return 0
}
