package config

import (
	"os"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
)

func loadOneEngine(entry *yaml.Node, sets []string, timeout time.Duration) (_ *Config, err error) {
	r := newReader("the command line", commandLine)
	t := &r.config.Spec
	if t.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	r.SetOrigin(entry, r.File)
	for _, argument := range sets {
		entry = r.Override(entry, argument)
	}
	t.Rules, t.Timeouts = board.Othello, timeoutsKeys.defaults(r)
	t.Timeouts.Move = max(t.Timeouts.Move, timeout)
	r.readEngines(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
	return r.result()
}
