package driver

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOnlyTheCallerDecidesTheAuthor(t *testing.T) {
	l, config := lead(t, brokertest.Connect(t), Config{}), coordtest.Config(2, "a", "b")
	config.Author = "eve"
	for name, by := range map[string]wire.Caller{"anns": wire.AuthorNamed("ann"), "shared": {}} {
		config.Name = name
		p, err := l.Submit(by, *config)
		must(t, err)
		check.Equal(t, "the author", p.Author, by.Name)
	}
}

func TestErasingChecksTheOwnerItself(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	p, err := l.Submit(wire.AuthorNamed("ann"), *coordtest.Config(2, "a", "b"))
	must(t, err)
	last, err := l.config.Journal.Last(t.Context(), p.ID)
	must(t, err)
	expectRefusal(t, l.Erase(wire.AuthorNamed("bob"), "t", last.Position), "belongs to ann")
	must(t, l.Erase(wire.AuthorNamed("ann"), "t", last.Position))
}

func TestASuggestedNameFitsTheLimitAndAShell(t *testing.T) {
	l, config := lead(t, brokertest.Connect(t), Config{}), coordtest.Config(2, "a", "b")
	config.Name = "it's " + strings.Repeat("é", spec.MaxNameLength-5)
	l.submit(config)
	_, err := l.Submit(wire.AuthorNamed("bob"), *config)
	expectRefusal(t, err, `--set 'name=it'\''s `+strings.Repeat("é", spec.MaxNameLength-9)+"-bob'")
}
