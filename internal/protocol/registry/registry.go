// Package registry lists the protocols that engines may speak.
package registry

import (
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/codingame"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/internal/protocol/gtp"
	"github.com/outflank-reversi/outflank/internal/protocol/jsonl"
	"github.com/outflank-reversi/outflank/internal/protocol/nboard"
	"github.com/outflank-reversi/outflank/internal/protocol/uci"
)

// All lists every protocol, the default first.
func All() []protocol.Protocol {
	return []protocol.Protocol{
		gtp.Protocol,
		nboard.Protocol,
		codingame.Protocol,
		jsonl.Protocol,
		uci.UCI,
		uci.UGI,
	}
}

// Default is the protocol of an engine whose config names none.
func Default() protocol.Protocol { return All()[0] }

// Names lists the protocols' names, in the order of All.
func Names() (names []string) {
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}

// NamesWithPresets lists every name that the config key "protocol" takes. A preset is no part of All, since the
// config's reader turns it into a dialect.
func NamesWithPresets() []string { return append(Names(), dialect.Presets()...) }

// Lookup finds a protocol by its name.
func Lookup(name string) (protocol.Protocol, bool) {
	for _, p := range All() {
		if p.Name == name {
			return p, true
		}
	}
	return protocol.Protocol{}, false
}
