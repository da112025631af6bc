package config

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// readName reads the name of a tournament or an engine.
func (r *reader) readName(n *yaml.Node) string {
	name, _ := r.Text(n, "name")
	name = norm.NFC.String(name)
	if length := utf8.RuneCountInString(name); length > spec.MaxNameLength {
		r.Fail(n, "the name has %d characters; shorten it to %d", length, spec.MaxNameLength)
	} else if at := strings.IndexFunc(name, unprintable); at >= 0 {
		bad, _ := utf8.DecodeRuneInString(name[at:])
		r.Fail(n, "the name holds the unprintable character %U; remove it", bad)
	}
	return name
}

// unprintable is false of Unicode's joiners, which emoji and several scripts need.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

func nameFromFile(path string) string {
	name := tidyName(strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "@", "-"))
	if path == "-" || name == "" {
		return "tournament"
	}
	return name
}

// tidyName makes a valid name of text that the config's author did not choose, such as a file's name.
func tidyName(text string) string {
	runes := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unprintable(r) {
			return '-'
		}
		return r
	}, norm.NFC.String(text))))
	return string(runes[:min(len(runes), spec.MaxNameLength)])
}
