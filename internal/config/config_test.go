package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const two = "engines:\n  - builtin: greedy\n  - builtin: search\n"

func parse(text string, sets ...string) (*Config, error) {
	return Load("-", strings.NewReader(text), sets)
}

func valid(t *testing.T, text string, sets ...string) *Config {
	t.Helper()
	c, err := parse(text, sets...)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return c
}

func TestDefaults(t *testing.T) {
	got := valid(t, two).Spec
	want := spec.Tournament{
		Name: "tournament", Format: "round-robin", Rules: "othello", Games: 100, Seed: 1,
		Openings: spec.Openings{Book: got.Openings.Book, Name: "balanced", Version: 2, Default: true},
		Timeouts: spec.Timeouts{Start: 30 * time.Second, Move: time.Minute},
		Engines: []spec.Engine{
			{Name: "greedy", Builtin: "greedy", Version: 1},
			{Name: "search", Builtin: "search", Version: 4, Limit: spec.Limit{Depth: 4}},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestLimitsReachOnlyTheEnginesThatTakeThem(t *testing.T) {
	c := valid(t, `limit: {depth: 6}
engines:
  - builtin: greedy
  - builtin: search
  - builtin: mcts
  - {name: own, builtin: search, limit: {move_time: 50ms}}
  - command: no-such-program`)
	for i, want := range []spec.Limit{{}, {Depth: 6}, {Depth: 6, Nodes: 1000}, {MoveTime: 50 * time.Millisecond}, {}} {
		if e := c.Spec.Engines[i]; e.Limit != want {
			t.Errorf("%s has %+v, want %+v", e.Name, e.Limit, want)
		}
	}
	if text := c.Warnings.Error(); !strings.Contains(text, "cannot take a limit") || !strings.Contains(text, "not found in PATH") {
		t.Errorf("warnings: %s", text)
	}
}

func utf16(t *testing.T, text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestRealFilesReadAsMeant(t *testing.T) {
	const clean = `name: Café
format: round-robin
games: 1000
timeouts: {move: 1500ms}
engines:
  - name: "no"
    builtin: greedy
  - name: "010"
    builtin: search
`
	swap := func(old, replacement string) string { return strings.Replace(clean, old, replacement, 1) }
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := valid(t, clean).Spec
	for name, text := range map[string]string{
		"BOM":                 "\ufeff" + clean,
		"CRLF":                crlf,
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 LE":           utf16(t, crlf, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":           utf16(t, clean, unicode.BigEndian, unicode.UseBOM),
		"UTF-16 without mark": utf16(t, clean, unicode.LittleEndian, unicode.IgnoreBOM),
		"Windows-1252":        swap("é", "\xe9"),
		"decomposed":          swap("é", "e\u0301"),
		"markers":             "---\n" + clean + "...\n",
		"directive":           "%YAML 1.2\n---\n" + clean,
		"trailing marker":     clean + "---\n# nothing\n",
		"Ctrl-Z":              clean + "\x1a",
		"no-break spaces":     strings.ReplaceAll(clean, " ", "\u00a0"),
		"code fence":          "```yaml\n" + clean + "```\n",
		"full width":          swap("greedy", "ｇｒｅｅｄｙ"),
		"Round_Robin":         swap("round-robin", "Round_Robin"),
		"round robin":         swap("round-robin", "round robin"),
		"Greedy":              swap("greedy", "Greedy"),
		"quoted number":       swap("1000", "'1000'"),
		"underscore":          swap("1000", "1_000"),
		"grouped":             swap("1000", "1,000"),
		"exponent":            swap("1000", "1e3"),
		"whole float":         swap("1000", "1000.0"),
		"leading zero":        swap("1000", "01000"),
		"bare no":             swap(`"no"`, "no"),
		"bare 010":            swap(`"010"`, "010"),
		"spaced unit":         swap("1500ms", "1.5 seconds"),
		"merge":               swap("    builtin: search", "    <<: {builtin: search, name: other}"),
	} {
		c, err := parse(text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := c.Spec
		got.Warnings = nil
		if !reflect.DeepEqual(got, want) || c.Spec.Fingerprint() != want.Fingerprint() || len(c.Spec.Warnings) != len(c.Warnings) {
			t.Errorf("%s: got %+v", name, c.Spec)
		}
	}
}

func TestMistakesNamePlaceCauseAndCure(t *testing.T) {
	for text, want := range map[string]string{
		"time_zone: UTC\ncontest: {entry: {wasm: b.wasm}}\n" + two: `stdin:1:1: unknown key "time_zone" in the config; it belongs in contest`,

		"limit: {dept: 4}\n" + two:               `stdin:1:9: unknown key "dept" in limit; did you mean "depth"?`,
		"depth: 4\n" + two:                       `stdin:1:1: unknown key "depth" in the config; it belongs in limit`,
		"limit: {depth:4}\n" + two:               `stdin:1:9: unknown key "depth:4" in limit; put a space after the colon`,
		"games: 4\ngames: 6\n" + two:             `stdin:2:1: repeated key "games" in the config, first set on line 1; remove one`,
		"games: 4.5\n" + two:                     `stdin:1:8: games must be a whole number, not "4.5"; write digits only`,
		"games: 1.000\n" + two:                   `stdin:1:8: games must be a whole number`,
		"games: .nan\n" + two:                    `stdin:1:8: games must be a whole number`,
		"games:\n" + two:                         `stdin:1:7: games must be a whole number, not empty`,
		"games: 5\n" + two:                       `stdin:1:8: games must be even, since each opening is played with both colours; use 4 or 6`,
		"games: 99999999999999999999\n" + two:    `stdin:1:8: games is 99999999999999999999, which is out of range`,
		"format: swis\n" + two:                   `stdin:1:9: unknown format "swis"; did you mean "swiss"?`,
		"name: a@2\n" + two:                      `stdin:1:7: a name ending in @2 would mean a run of "a"`,
		"name: \"a\\e[2J\"\n" + two:              `stdin:1:7: the name holds the unprintable character U+001B`,
		"timeouts: {move: 5}\n" + two:            `stdin:1:18: timeouts.move needs a unit; write 5ms or 5s`,
		"limit: {move_time: 2m}\n" + two:         `stdin:1:20: move_time 2m0s would run into the watchdog of 1m0s`,
		"openings: xot.txt\n" + two:              `stdin:1:11: openings must be a set of keys, not "xot.txt"; write it like {file: xot.txt}`,
		"openings: {file: confg.go}\n" + two:     `stdin:1:18: the openings file "confg.go" does not exist; did you mean "config.go"?`,
		"openings: {file: a, random: 1}\n" + two: `stdin:1:29: openings has either file or random`,
		two + "  - builtin: gredy\n":             `stdin:4:14: unknown built-in "gredy"; did you mean "greedy"?`,
		two + "  - builtin: greedy\n":            `stdin:4:5: two engines are named "greedy", here and on line 2; give each`,
		two + "  - name: x\n":                    `stdin:4:5: this engine has nothing to play with`,
		two + "  - comand: x\n":                  `stdin:4:5: unknown key "comand" in an engine; did you mean "command"?`,
		two + "  - command: a | b\n":             `stdin:4:14: no shell is run`,
		two + "  - command: a 'b\n":              `stdin:4:14: the command has an unclosed quote`,
		two + "  - command: []\n":                `stdin:4:14: the command must name a program`,
		two + "  - command: x\nrules: reversi":   `stdin:4:14: a GTP engine cannot start from the empty board`,
		two + "  - builtin: mcts\nformat: match": `stdin:2:3: a match has exactly 2 engines, and this has 3`,
		two + "---\n" + two:                      `stdin:5:1: a second YAML document starts here`,
		two + "\tgames: 4\n":                     `stdin:4: not valid YAML: found a tab character that violates indentation; indent with spaces`,
		two + " games: 4\nseed: 1\n":             `stdin:4: not valid YAML: did not find expected key`,
		two + "seed: *s\nname: x\n":              `stdin:4: not valid YAML: unknown anchor 's' referenced`,
		"engines: [{builtin: greedy}]":           `stdin:1:10: a tournament needs at least 2 engines`,
		"games: 4":                               `stdin:1:1: the config has no engines`,
		"# nothing":                              `stdin:1: the config is empty`,
		"- a":                                    `stdin:1:1: the config must be a set of keys, not a list`,
		"limit: {<<: {}, ? [1] : 2}\n" + two:     `stdin:1:19: a key in limit must be a word`,
		"PK\x03\x04\x00\x00junk":                 `stdin: cannot read the config: this is not a text file`,
	} {
		_, err := parse(text)
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestASchedulesMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"0 25 * * *":                         `1:11: "0 25 * * *" is not in cron's form`,
		"0 0 30 2 *":                         "that day never comes",
		"{cron: '@daily', time_zone: Paris}": `1:39: "Paris" is not a time zone`,
		"{time_zone: UTC}":                   "schedule needs its times",
		"{cron: '@daily', zone: UTC}":        `did you mean "time_zone"?`,
	} {
		if _, err := parse("schedule: " + text + "\n" + two); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAllMistakesComeTogether(t *testing.T) {
	_, err := parse("engines:\n  - builtin: gredy\n  - {name: a, builtin: mcts}\n  - {name: a, builtin: mcts}\ngames: 4.5\nsed: 1\nopenings: {file: nowhere.txt}\n")
	problems, _ := errors.AsType[Problems](err)
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Line)
	}
	if !reflect.DeepEqual(lines, []int{2, 4, 5, 6, 7}) {
		t.Errorf("got:\n%v", err)
	}
}

func TestBounds(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	engines := func(n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "  - {name: e%d, builtin: greedy}\n", i)
		}
		return "engines:\n" + text.String()
	}
	valid(t, engines(spec.MaxEngines))
	for name, c := range map[string][2]string{
		"size":      {two + strings.Repeat("# padding\n", 110_000), "larger than the limit of 1 MiB"},
		"nesting":   {"a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "limit of 32 levels"},
		"abyss":     {"a: " + strings.Repeat("[", 500_000), "limit of 32 levels"},
		"cycle":     {"engines: &e [*e]", "limit of 32 levels"},
		"bomb":      {bomb, "limit of 200000 values"},
		"long text": {"a: &a " + strings.Repeat("x", 500_000) + "\nb: [" + strings.Repeat("*a,", 5000) + "]", "limit of 200000 values"},
		"aliases":   {"a: &a 1\nb: [" + strings.Repeat("*a,", 10_001) + "]", "limit of 10000 aliases"},
		"engines":   {engines(spec.MaxEngines + 1), "limit of 1000"},
		"games":     {engines(100) + "games: 1000000", "use at most 202020"},
		"commands":  {two + "  - command: [x, " + strings.Repeat("y", 900_000) + "]", "limit of 768 KiB"},
		"name":      {"name: " + strings.Repeat("y", 900_000), "64"},
	} {
		if _, err := parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %.200v, want %q", name, err, c[1])
		}
	}
}

func TestSet(t *testing.T) {
	const text = "openings: none\nengines:\n  - {name: a, builtin: search, limit: &l {depth: 2}}\n  - {name: b, builtin: search, limit: *l}\n"
	got := valid(t, text, "games=4", "engines.b.limit.depth=5", "engines.0.name=x=y", "openings.random=3", "timeouts={move: 1s}").Spec
	if got.Games != 4 || got.Engines[0].Limit.Depth != 2 || got.Engines[1].Limit.Depth != 5 ||
		got.Engines[0].Name != "x=y" || got.Openings.Random != 3 || got.Timeouts.Move != time.Second {
		t.Errorf("got %+v", got)
	}
	for set, want := range map[string]string{
		"games=4.5":        "--set games=4.5: games must be a whole number",
		"gams=4":           `--set gams=4: unknown key "gams" in the config; did you mean "games"?`,
		"games":            "--set games: this is not KEY=VALUE",
		"engines.7.name=x": `--set engines.7.name=x: the list has no entry "7"`,
		"name=[":           "--set name=[: the value is not valid YAML",
	} {
		if _, err := parse(text, set); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func TestCommandStringIsSplitWithoutAShell(t *testing.T) {
	got := valid(t, two+`  - command: ./bots/my\ bot.py "two words" '$HOME; *' ""`).Spec.Engines[2]
	if want := []string{"./bots/my bot.py", "two words", "$HOME; *", ""}; !reflect.DeepEqual(got.Command, want) || got.Name != "my bot" {
		t.Errorf("got %q, named %q", got.Command, got.Name)
	}
}

func TestSharedOpeningsMakeOtherGamesOnlyWhenSet(t *testing.T) {
	plain, off, on := valid(t, two).Spec, valid(t, two+"shared_openings: no").Spec, valid(t, two+"shared_openings: yes").Spec
	check.Equal(t, "when off", off, plain)
	check.Equal(t, "the needs", on.Needs(), []string{"shared_openings"})
	check.Equal(t, "the same games", on.Conditions() == plain.Conditions(), false)
	reseeded := valid(t, "shared_openings: yes\nseed: 2\n"+two).Spec
	check.Equal(t, "the same order for another seed", reseeded.Openings.Shared == on.Openings.Shared, false)

	none := valid(t, two+"shared_openings: yes\nopenings: none")
	check.Equal(t, "without openings", none.Spec.Openings, spec.Openings{})
	check.Contains(t, none.Warnings.Error(), "shared_openings does nothing")
}

func TestOpeningsFile(t *testing.T) {
	dir := t.TempDir()
	load := func(book string) (*Config, error) {
		for name, content := range map[string]string{"league.yaml": "games: 8\nopenings: {file: book.txt}\n" + two, "book.txt": book} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return Load(filepath.Join(dir, "league.yaml"), nil, nil)
	}
	clean, err := load("f5d6\nf5f6\ne6f4\n")
	if err != nil || clean.Openings != 2 || clean.Spec.Name != "league" {
		t.Fatalf("got %+v, %v", clean, err)
	}
	for _, want := range []string{"book.txt:3: this opening reaches the same position", "only 2 different openings", `"greedy" and "search" always play alike`} {
		if !strings.Contains(clean.Warnings.Error(), want) {
			t.Errorf("no %q in: %v", want, clean.Warnings)
		}
	}
	saved, err := load(utf16(t, "---\r\nF5 D6\r\n\r\nF5F6 # two\r\n...", unicode.LittleEndian, unicode.UseBOM))
	if err != nil || saved.Spec.Fingerprint() != clean.Spec.Fingerprint() {
		t.Errorf("a Windows file gave %+v, %v", saved, err)
	}
	if _, err := load("f5d6\nf5f5\n"); err == nil || !strings.Contains(err.Error(), "book.txt:2:3: move 2, f5, is illegal for white") {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("games: '4'\nlimit: &l {depth: 2}\nopenings: none\n"+two+"  - {<<: {builtin: mcts}, limit: *l}", "engines.0.name=x")
	f.Add("m: {<<: {a: 1}, ? [1] : 2}", "a.b=[")
	f.Fuzz(func(t *testing.T, text, set string) {
		// The fuzzer must not be sent to read this machine's files.
		if both := text + set; regexp.MustCompile(`file|command|wasm|glob`).MatchString(both) {
			return
		}
		c, err := parse(text, set)
		if problems, _ := errors.AsType[Problems](err); err != nil && len(problems) == 0 {
			t.Fatalf("an error without a place: %v", err)
		}
		if err == nil && c.Spec.Check() != nil {
			t.Fatalf("a coordinator would refuse this: %v", c.Spec.Check())
		}
	})
}
