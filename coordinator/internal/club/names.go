package club

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/lookalike"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	nonJoiner, joiner = '\u200c', '\u200d'
	// A flag such as Scotland's is blackFlag followed by tag characters.
	blackFlag, firstTag, lastTag = '\U0001f3f4', '\U000e0020', '\U000e007f'
)

// NameKey returns the same key for names that differ only in case, spacing or Unicode form. It says which player a
// stored event means, so a wider key would merge stored members. Club.NameTaken keeps new look-alikes out.
func NameKey(name string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(name))), " ")
}

// CleanName checks a person's new name, and tidies its spaces.
func CleanName(name string, maxLength int) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	switch {
	case name == "":
		return "", input.Errorf("a name is needed")
	case utf8.RuneCountInString(name) > maxLength:
		return "", input.Errorf("that name is longer than the limit of %d characters", maxLength)
	case !utf8.ValidString(name) || hasHiddenCharacter(name):
		return "", input.Errorf("that name has a character that cannot be seen; leave it out")
	}
	return name, nil
}

// hasHiddenCharacter allows the invisible characters that shape the one before, as in Persian, Sinhala and emoji.
func hasHiddenCharacter(name string) bool {
	shown := ' ' // the latest visible character
	for _, c := range name {
		var allowed bool
		switch {
		case c == joiner || c == nonJoiner:
			allowed = shown > unicode.MaxASCII
		case unicode.Is(unicode.Variation_Selector, c):
			allowed = shown != ' '
		case c >= firstTag && c <= lastTag:
			allowed = shown == blackFlag
		default:
			allowed, shown = unicode.IsPrint(c) && !lookalike.Invisible(c), c
		}
		if !allowed {
			return true
		}
	}
	return false
}

// NameTaken reports whether a name looks like that of any player but its future holder, who may be nil.
func (c *Club) NameTaken(name string, holder *Player) bool {
	for _, p := range c.lookalikes(name) {
		if p != holder {
			return true
		}
	}
	return false
}

// Find is Player for a name that somebody has typed. It also takes a look-alike, if that can mean only one player.
func (c *Club) Find(name string) *Player {
	if p := c.Player(name); p != nil {
		return p
	}
	if alike := c.lookalikes(name); len(alike) == 1 {
		return c.Player(alike[0].Name)
	}
	return nil
}

func (c *Club) lookalikes(name string) (alike []*Player) {
	key, look := NameKey(name), lookalike.Of(name)
	for other, p := range c.players {
		if other == key || p.look.Like(look) {
			alike = append(alike, p)
		}
	}
	return alike
}
