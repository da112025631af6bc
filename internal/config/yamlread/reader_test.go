package yamlread

import (
	"fmt"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// outcome reads text with read, and returns the value, or else the mistakes.
func outcome(text string, read func(*Reader, *yaml.Node) any) string {
	r := &Reader{File: "f", Sections: []Section{{Name: "limit", Keys: []string{"depth"}}}}
	var value any
	if root := r.Document(text); root != nil {
		value = read(r, root)
	}
	if _, err := r.Result(); err != nil {
		return err.Error()
	}
	return fmt.Sprint(value)
}

// expect checks each text's outcome. A wanted mistake need only be how the real one begins.
func expect(t *testing.T, read func(*Reader, *yaml.Node) any, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got := outcome(text, read)
		if got != want && (!strings.Contains(want, ": ") || !strings.HasPrefix(got, want)) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWhole(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any { return r.Whole(n, "n", 1, 5000) }, map[string]string{
		"010": "10", "1_000": "1000", "1,000": "1000", "1e3": "1000", "'7'": "7", "１２": "12", "5000": "5000",
		"5001":  "f:1:1: n is 5001, which is out of range; use a number from 1 to 5000",
		"1.000": "f:1:1: n must be a whole number",
		"0x10":  "f:1:1: n must be a whole number",
		"[1]":   "f:1:1: n must be a whole number, not a list",
	})
}

func TestNumber(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any { return r.Number(n, "x") }, map[string]string{
		".5": "0.5", "−2": "-2", "-0": "0", "inf": "f:1:1: x must be a number", "1e999": "f:1:1: x must be a number",
	})
}

func TestDuration(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any { return r.DurationOrZero(n, "t") }, map[string]string{
		"1.5 seconds": "1.5s", "2 Min": "2m0s", "24h": "24h0m0s", "0": "0s",
		"5": "f:1:1: t needs a unit; write 5ms or 5s", "25h": "f:1:1: t is 25h, which is out of range", "soon": "f:1:1: t must be a time",
	})
}

func TestChoice(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any {
		return r.Choice(n, "format", []string{"round-robin", "swiss", "match"})
	}, map[string]string{
		"Round_Robin": "round-robin",
		"swis":        `f:1:1: unknown format "swis"; did you mean "swiss"?`,
		"knockout":    `f:1:1: unknown format "knockout"; use round-robin, swiss or match`,
	})
}

func TestCommand(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any { return strings.Join(r.Command(n, "it"), "|") }, map[string]string{
		`x "a b" $HOME`: "x|a b|$HOME", "[x, {depth}, no]": "x|{depth}|no",
		"x > log": "f:1:1: no shell is run", "[]": "f:1:1: it must name a program", "[x, [y]]": "f:1:5: each part of it must be text",
	})
}

func TestMapping(t *testing.T) {
	expect(t, func(r *Reader, n *yaml.Node) any {
		f := r.Mapping(n, Section{Name: "top", Keys: []string{"games", "seed"}, Example: "{games: 2}"})
		if f.Lacks("games") {
			r.Fail(n, "no games")
		}
		values := map[string]string{}
		for key, value := range f.Values {
			values[key] = value.Value
		}
		return values
	}, map[string]string{
		"{games: &n 2, seed: *n}":             "map[games:2 seed:2]",
		"{<<: {games: 2, seed: 3}, seed: 4}":  "map[games:2 seed:4]",
		"{<<: [{games: 2}, {games: 4}]}":      "map[games:2]",
		"{seed: 1}":                           "f:1:1: no games",
		"{gams: 2}":                           `f:1:2: unknown key "gams" in top; did you mean "games"?`,
		"{games: 2, depth: 1}":                `f:1:12: unknown key "depth" in top; it belongs in limit`,
		"games: 2\ngames: 4":                  `f:2:1: repeated key "games" in top, first set on line 1`,
		"4":                                   `f:1:1: top must be a set of keys, not "4"; write it like {games: 2}`,
		"games: 2\nseed: 1\n  x: 1\nother: 1": "f:3: not valid YAML",
		"&a {games: *a}":                      "f:1:12: nested deeper than the limit",
	})
}

func TestAnOverrideChangesOneUseOfAnAliasAndOwnsItsMistakes(t *testing.T) {
	r := &Reader{File: "f"}
	root := r.Override(r.Document("- {name: a, limit: &l {depth: 2}}\n- {name: b, limit: *l}"), "b.limit.depth=x")
	var depths []int64
	for _, entry := range root.Content {
		limit := r.Mapping(entry, Section{}).Values["limit"]
		depths = append(depths, r.Whole(r.Mapping(limit, Section{}).Values["depth"], "depth", 1, 9))
	}
	_, err := r.Result()
	if want := `[2 1] --set b.limit.depth=x: depth must be a whole number, not "x"; write digits only, from 1 to 9`; fmt.Sprint(depths, " ", err) != want {
		t.Errorf("got %v, %v", depths, err)
	}
}

func TestProblemsComeInTheFilesOrderWithoutRepeats(t *testing.T) {
	r := &Reader{File: "f"}
	for _, p := range []Problem{{"book", 1, 0, "c"}, {"f", 9, 1, "b"}, {"f", 2, 5, "a"}, {"f", 9, 1, "b"}} {
		r.AddWarning(p)
	}
	if warnings, err := r.Result(); err != nil || warnings.Error() != "f:2:5: a\nf:9:1: b\nbook:1: c" {
		t.Errorf("got %v, %v", warnings, err)
	}
}
