package config

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Describe writes a stored tournament as a config, with every default spelt out
// and the values of env hidden. Its error is the YAML library's.
func Describe(t *spec.Tournament) ([]byte, error) {
	top, engines := new(keys), t.Engines
	top.add("name", t.Name).add("format", t.Format).add("rules", string(t.Rules)).add("priority", t.Priority).add("games", t.Games).add("rounds", t.Rounds)
	top.put("seed", t.AsSubmitted().Seed).add("openings", describeOpenings(t.Openings)).add("scale_time", t.ScaleTime)
	top.add("timeouts", new(keys).add("start", t.Timeouts.Start).add("move", t.Timeouts.Move)).add("adjudicate", new(keys).add("empties", t.Adjudicate))
	if r := t.Repeat; r != nil {
		top.add("schedule", new(keys).add("cron", r.Cron).add("time_zone", r.Zone))
	}
	if s := t.SPRT; s != nil {
		top.add("sprt", new(keys).add("model", s.Model).put("bounds", s.Bounds[:]).add("alpha", s.Alpha).add("beta", s.Beta))
	}
	if a := t.Adaptive; a != nil {
		top.add("adaptive", new(keys).add("precision", a.Precision).add("budget", a.Budget).add("block", a.Block))
	}
	if t.Tune != nil {
		top.add("tune", describeTune(t.Tune))
		engines = []spec.Engine{engines[0]}
		engines[0].Name = strings.TrimSuffix(engines[0].Name, " +")
	}
	list, hide := &yaml.Node{Kind: yaml.SequenceNode}, spec.HideEnv(t.Engines...)
	for _, e := range engines {
		entry := describeEngine(e, hide)
		if step, ok := t.Steps[e.Name]; ok {
			entry.put("step", step)
		}
		list.Content = append(list.Content, entry.node(0))
	}
	return encode(top.put("engines", list).node(0))
}

// DescribeEngine is Describe for one of a tournament's engines.
func DescribeEngine(t *spec.Tournament, engine int) ([]byte, error) {
	return encode(describeEngine(t.Engines[engine], spec.HideEnv(t.Engines...)).node(0))
}

func encode(n *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(n), encoder.Close())
	return text.Bytes(), err
}

func describeOpenings(o spec.Openings) any {
	switch {
	case o.Default:
		return ""
	case o.Name != "":
		return o.Name
	case o.Book != "":
		n := new(keys).add("file", "openings.txt").node(yaml.FlowStyle)
		n.LineComment = "put your file here; its name is not stored"
		return n
	case o.Random > 0:
		return new(keys).add("random", o.Random)
	}
	return "none"
}

func describeTune(t *spec.Tuning) *yaml.Node {
	params := new(keys)
	for _, p := range t.Params {
		// A point is what marks a param as one that need not be whole.
		number := func(x float64) *yaml.Node {
			text := strconv.FormatFloat(x, 'f', -1, 64)
			if !p.Whole && !strings.Contains(text, ".") {
				text += ".0"
			}
			return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
		}
		params.add(p.Name, new(keys).add("min", number(p.Min)).add("max", number(p.Max)).add("step", number(p.Step)))
	}
	return new(keys).add("block", t.Block).add("params", params.node(0)).node(0)
}

func describeEngine(e spec.Engine, hide func(string) string) *keys {
	words := func(list []string) (hidden []string) {
		for _, word := range list {
			hidden = append(hidden, hide(word))
		}
		return hidden
	}
	env, params := maps.Clone(e.Env), maps.Clone(e.Params)
	for name := range env {
		env[name] = spec.Hidden
	}
	for name, value := range params {
		params[name] = hide(value)
	}
	k := new(keys).add("name", e.Name).add("builtin", e.Builtin).add("level", e.Level).add("use", e.Use).add("wasm", hide(e.Wasm)).add("command", words(e.Command))
	k.add("protocol", e.Protocol).add("args", words(e.Args)).add("dir", hide(e.Dir)).add("wrapper", words(e.Wrapper)).add("init", words(e.Init))
	if k.add("env", env).add("params", params).add("threads", e.Threads).add("limit", describeLimit(e.Limit)); e.MemoryMiB > 0 {
		k.add("memory", fmt.Sprint(e.MemoryMiB, "MiB"))
	}
	if e.Restart {
		k.add("restart", eachGame)
	}
	if e.Files != "" {
		k.content[1].LineComment = "its files travelled with it; name them again"
	}
	return k
}

func describeLimit(l spec.Limit) *keys {
	k := new(keys).add("depth", l.Depth).add("nodes", l.Nodes).add("move_time", l.MoveTime)
	if l.Clock > 0 {
		k.add("clock", l.ClockText())
	}
	if l.Timed() {
		k.put("grace", l.Grace)
	}
	return k
}

// keys builds a mapping that keeps its order.
type keys struct{ content []*yaml.Node }

func (k *keys) node(style yaml.Style) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Style: style, Content: k.content}
}

// add is put, unless the value is empty.
func (k *keys) add(key string, value any) *keys {
	if inner, ok := value.(*keys); ok && len(inner.content) == 0 || reflect.ValueOf(value).IsZero() {
		return k
	}
	return k.put(key, value)
}

func (k *keys) put(key string, value any) *keys {
	name, n := new(yaml.Node), new(yaml.Node)
	name.SetString(key)
	switch value := value.(type) {
	case *keys:
		n = value.node(yaml.FlowStyle)
	case *yaml.Node:
		n = value
	case time.Duration:
		n.SetString(value.String())
	default:
		if _ = n.Encode(value); n.Kind != yaml.ScalarNode { // texts and numbers always encode
			n.Style = yaml.FlowStyle
		}
	}
	k.content = append(k.content, name, n)
	return k
}
