// Package lookalike tells whether a reader could take one name for another.
package lookalike

import (
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const blankBraille = '\u2800'

// Look is how a name appears, as written and in lower case. One form would not do, since the two cases of a letter
// may resemble different letters: Greek nu is like N and like v. It changes with Unicode's tables, so is never stored.
type Look [2]string

// Of returns the look of a name. It ignores case, spaces, Unicode form and invisible characters, and takes as one the
// characters that Unicode's UTS #39 lists as confusable.
func Of(name string) Look {
	name = strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || Invisible(c) {
			return -1
		}
		return c
	}, norm.NFKC.String(name))
	return Look{skeleton(name), skeleton(cases.Fold().String(name))}
}

func skeleton(name string) string {
	// The letter i is I in the other case, which looks like l.
	return strings.ReplaceAll(confusables.Skeleton(cases.Fold().String(confusables.Skeleton(name))), "i", "l")
}

// Like reports whether the two looks could be mistaken for each other.
func (l Look) Like(other Look) bool { return l[0] == other[0] || l[1] == other[1] }

// Names reports whether two names look alike.
func Names(a, b string) bool { return Of(a).Like(Of(b)) }

// Invisible reports whether a character draws nothing of its own.
func Invisible(c rune) bool {
	return c == blankBraille || unicode.In(c, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
