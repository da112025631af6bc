package config

import "github.com/outflank-reversi/outflank/internal/config/spec"

const rosterExample = "engines: [{name: rhino, command: gtp-rhino}]"

var rosterKeys = &section[spec.Tournament]{
	name: "a worker's engines file", example: rosterExample,
	keys: []key[spec.Tournament]{
		{name: "engines", required: "the file has no engines; add a list such as " + rosterExample, value: engineListValue()},
	},
}

// LoadRoster reads a worker's --engines file, and returns its warnings too. Its error is a Problems.
func LoadRoster(path string) (spec.Roster, Problems, error) {
	r := newReader(path, rosterFile)
	if root := r.parseFile(nil); root != nil {
		rosterKeys.open(r, root).readRest(&r.config.Spec)
	}
	c, err := r.result()
	if err != nil {
		return spec.Roster{}, nil, err
	}
	return spec.Roster{Dir: c.Spec.Dir, Engines: c.Spec.Engines}, c.Warnings, nil
}
