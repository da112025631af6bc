package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

const (
	markExample      = "beats level 3 in 60% of games: 20 points"
	markKeysExample  = "{beats: level 3, percent: 60, points: 20}"
	defaultMarkGames = 100
)

var markKeys = &section[spec.Mark]{
	id: "mark", name: "a mark", example: markKeysExample,
	keys: []key[spec.Mark]{
		{
			name: "beats", doc: "One of the house's engines, or a level, which then joins them.", requires: hasKeys("percent"),
			value: store(displayName(), func(m *spec.Mark) *string { return &m.Beats }),
			then:  func(r *reader, f field, m *spec.Mark) { m.Beats = r.findOpponent(f.node, m.Beats) },
		},
		{
			name: "percent", doc: "The share of the points that earns the mark. A draw counts half.", requires: hasKeys("beats"),
			value: store(amount(1, 100, percentSign), func(m *spec.Mark) *float64 { return &m.Percent }),
		},
		{
			name: "games", doc: "Games against that engine, on the final's openings.", requires: hasKeys("beats"),
			value: store(evenGamesUpTo(spec.MaxContestGames).showDefault(defaultMarkGames), func(m *spec.Mark) *int64 { return &m.Games }),
		},
		{
			name: "top", doc: "The worst rank in the final that earns the mark.",
			value: store(whole(1, spec.MaxEngines), func(m *spec.Mark) *int { return &m.Top }),
		},
		{
			name: "works", doc: "Any entry that passes its check earns the mark.",
			value: store(boolean(), func(m *spec.Mark) *bool { return &m.Works }),
		},
		{
			name: "points", required: "this mark has no points; write it like " + markKeysExample,
			value: store(amount(0, spec.MaxMarkPoints, pointsWord), func(m *spec.Mark) *float64 { return &m.Points }),
		},
	},
	rules: schema{OneOf: []*schema{hasKeys("beats"), hasKeys("top"), hasKeys("works")}},
}

var (
	percentSign  = regexp.MustCompile(`(?i)\s*(%|per ?cent)$`)
	pointsWord   = regexp.MustCompile(`(?i)\s*(points?|pts?|marks?)\.?$`)
	decimalComma = regexp.MustCompile(`^(\d+),(\d\d?)$`)

	// sentenceForms has the rules that a mark's sentence can state. Each group is named after the key that it sets.
	sentenceForms = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(?:beats?|wins against) ["'“]?(?P<beats>.+?)["'”]?,? in (?:at least )?(?P<percent>\S+ ?(?:%|per ?cent)) of (?:the |its |all )?(?:(?P<games>\d[\d,]*) )?games$`),
		regexp.MustCompile(`(?i)^(?:(?:finishes|is|ranks) )?(?:in )?(?:the )?top (?P<top>\d+)$`),
		regexp.MustCompile(`(?i)^(?P<works>works|(?:has )?(?:a )?working (?:entry|bot))$`),
	}
	levelName = regexp.MustCompile(`^level(\d{1,9})$`)
)

// amount is a decimal number, which its unit may follow.
func amount(low, high float64, unit *regexp.Regexp) valueType[float64] {
	k := number(schema{Minimum: &low, Maximum: &high}, func(label string, x float64) error {
		if x < low || x > high {
			return fmt.Errorf("%s is %v, which is out of range; use a number from %.0f to %.0f", label, x, low, high)
		}
		return nil
	})
	plain := k.read
	k.read = func(r *reader, f field) float64 {
		f.node = r.WithText(f.node, decimalComma.ReplaceAllString(unit.ReplaceAllString(strings.TrimSpace(f.node.Value), ""), "$1.$2"))
		return plain(r, f)
	}
	return k
}

// marksValue is a list of marks, or one item of such a list.
func marksValue() value[spec.Contest] {
	sentences := func() *schema {
		return &schema{Types: []string{"string", "object"}, PropertyNames: &schema{Not: enum(onlyAsKeys...)}, Examples: []any{markExample}}
	}
	return value[spec.Contest]{
		schema: &schema{AnyOf: []*schema{
			{Type: "array", MaxItems: new(spec.MaxMarks), Items: &schema{AnyOf: []*schema{sentences(), markKeys.ref()}}}, sentences(), markKeys.ref(),
		}},
		read: readMarks,
		write: func(c *spec.Contest, hide hider) any {
			if c.Marks == nil {
				return nil
			}
			list := &yaml.Node{Kind: yaml.SequenceNode}
			for _, m := range c.Marks {
				mapping := markKeys.write(&m, hide)
				if m.Points == 0 {
					addKey(mapping, "points", 0)
				}
				list.Content = append(list.Content, inline(mapping))
			}
			return list
		},
	}
}

// onlyAsKeys has the keys of a mark that are no sentence too, as works is.
var onlyAsKeys = []string{"beats", "percent", "games", "top", "points"}

func readMarks(r *reader, f field, c *spec.Contest) {
	items := f.node.Content
	if f.node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{f.node}
	}
	for _, item := range items {
		for _, d := range r.markDecoders(cmp.Or(item.Alias, item)) {
			if len(c.Marks) == spec.MaxMarks {
				r.Fail(d.Node, "a contest has at most %d marks; remove some", spec.MaxMarks)
				return
			}
			r.addMark(d, c)
		}
	}
	for _, opponent := range c.Opponents() {
		for i := range c.Marks {
			if c.Marks[i].Beats == opponent.Name {
				c.Marks[i].Games = cmp.Or(opponent.Games, defaultMarkGames)
			}
		}
	}
}

// markDecoders returns the keys of each mark that n states. YAML reads a sentence that has no quotes as a key and its value.
func (r *reader) markDecoders(n *yaml.Node) (marks []*decoder[spec.Mark]) {
	if n.Kind != yaml.MappingNode {
		at := strings.LastIndex(n.Value, ":")
		if at < 0 {
			r.Fail(n, "a mark is a rule, a colon and its points, and this is %s; write it like %s", yamlread.Describe(n), markExample)
			return nil
		}
		return r.sentenceDecoder(r.WithText(n, n.Value[:at]), r.WithText(n, n.Value[at+1:]))
	}
	for i := 0; i < len(n.Content); i += 2 {
		if slices.Contains(onlyAsKeys, n.Content[i].Value) || n.Content[i].Tag == "!!merge" {
			return append(marks, markKeys.open(r, n))
		}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		marks = append(marks, r.sentenceDecoder(pair[0], cmp.Or(pair[1].Alias, pair[1]))...)
	}
	return marks
}

// sentenceDecoder turns a sentence into a mark's keys, so that both forms are checked alike. It returns none after a mistake.
func (r *reader) sentenceDecoder(rule, points *yaml.Node) []*decoder[spec.Mark] {
	words := strings.Join(strings.Fields(norm.NFC.String(rule.Value)), " ")
	for _, form := range sentenceForms {
		found := form.FindStringSubmatch(words)
		if found == nil {
			continue
		}
		in := yamlread.Fields{Node: rule, OK: true, Values: map[string]*yaml.Node{"points": points}}
		for i, name := range form.SubexpNames() {
			if name == "works" {
				in.Values[name] = r.WithText(rule, "true")
			} else if name != "" && found[i] != "" {
				in.Values[name] = r.WithText(rule, found[i])
			}
		}
		return []*decoder[spec.Mark]{markKeys.decoder(r, in)}
	}
	r.Fail(rule, `%.100q is no rule for a mark; write it like %q, "top 3: 5 points" or "works: 10 points"`, words, markExample)
	return nil
}

func (r *reader) addMark(d *decoder[spec.Mark], c *spec.Contest) {
	var m spec.Mark
	before := r.Mistakes()
	d.readRest(&m)
	kinds := slices.DeleteFunc([]bool{m.Beats != "", m.Top > 0, m.Works}, func(has bool) bool { return !has })
	switch {
	case r.Mistakes() > before || len(d.Misspelt) > 0:
	case len(kinds) != 1:
		r.Fail(d.Node, "a mark needs exactly one of beats, top and works: true; write it like %s", markKeysExample)
	case m.Beats != "" && m.Percent == 0:
		r.Fail(d.Node, "this mark does not say how often an entry must beat %s; add percent: 60", m.Beats)
	case m.Beats == "" && (m.Percent > 0 || m.Games > 0):
		r.Fail(d.Node, "percent and games are for a mark with beats; remove them")
	case slices.ContainsFunc(c.Marks, func(other spec.Mark) bool { return other.Rule() == m.Rule() }):
		r.Fail(d.Node, "two marks have the rule %q; make one of them, with the sum of their points", m.Rule())
	case slices.ContainsFunc(c.Marks, func(other spec.Mark) bool {
		return other.Beats == m.Beats && other.Games*m.Games > 0 && other.Games != m.Games
	}):
		r.Fail(d.Node, "all marks against %s rest on the same games; give their number once, or the same each time", m.Beats)
	default:
		c.Marks = append(c.Marks, m)
	}
}

// findOpponent returns the name of the house's engine that a mark means. A level that the house lacks joins it.
func (r *reader) findOpponent(at *yaml.Node, name string) string {
	t, simple, level := &r.config.Spec, yamlread.Simplify(name), -1
	if found := levelName.FindStringSubmatch(simple); found != nil {
		level, _ = strconv.Atoi(found[1]) // nine digits fit
	}
	for _, means := range []func(e spec.Engine) bool{
		func(e spec.Engine) bool { return e.Name == name },
		func(e spec.Engine) bool { return yamlread.Simplify(e.Name) == simple },
		func(e spec.Engine) bool { return e.Level == level && level > 0 },
	} {
		if i := slices.IndexFunc(t.Engines, means); i >= 0 {
			return t.Engines[i].Name
		}
	}
	var names []string
	for _, e := range t.Engines {
		names = append(names, e.Name)
	}
	_, isBuiltin := engine.Lookup(simple)
	switch {
	case level >= 1 && level <= engine.Levels:
		e := spec.Engine{Name: fmt.Sprint("level ", level), Builtin: builtinWithLevels(), Level: level}
		finishBuiltin(&e)
		t.Engines, r.engineNodes = append(t.Engines, e), append(r.engineNodes, at)
		return e.Name
	case level >= 0:
		r.Fail(at, "there is no level %d; use one from 1 to %d", level, engine.Levels)
	case isBuiltin:
		r.Fail(at, `no engine is named %q; add "- builtin: %s" to engines`, name, simple)
	case name != "" && len(names) > 0: // an empty name, or no engines, has been reported
		r.Fail(at, "no engine is named %.70q; %s", name, yamlread.Suggest(name, names))
	}
	return name
}
