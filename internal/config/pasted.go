package config

import (
	"io"
	"slices"
)

// LoadPasted is Load for text from a browser. It reads no file of this machine,
// which is not its author's, and leaves it to workers to find its commands.
func LoadPasted(text io.Reader) (*Config, error) {
	r, c := newReader("-")
	r.pasted = true
	if root := r.open("-", text, c); root != nil {
		r.tournament(root, c)
	}
	c.Spec.Dir = ""
	return r.conclude(c)
}

// refuseFiles reports whether pasted text has one of the keys, which name files.
func (r *reader) refuseFiles(f fields, keys ...string) bool {
	at := slices.IndexFunc(keys, func(key string) bool { return r.pasted && f.values[key] != nil })
	if at >= 0 {
		r.fail(f.values[keys[at]], `%s needs files, which do not come with a pasted config; use "outflank submit" on the machine that has them`, keys[at])
	}
	return at >= 0
}
