package config

import (
	"io"

	"gopkg.in/yaml.v3"
)

// Template is a config that has been parsed once, to be read many times with other engines. So it may come from
// stdin, and changes to its file do not disturb a command that takes days.
type Template struct {
	parsed *reader
	root   *yaml.Node
}

// Open parses a config as Load does, and reads none of its keys yet. Its error is a Problems.
func Open(path string, stdin io.Reader, sets []string, outputs ...string) (*Template, error) {
	r := newReader(path, tournamentFile, outputs...)
	root := r.parse(stdin, sets)
	if _, err := r.Result(); err != nil {
		return nil, err
	}
	return &Template{r, root}, nil
}

// Dir returns the directory that the config's paths are relative to.
func (t *Template) Dir() string { return t.parsed.config.Spec.Dir }

// reader returns a reader that has parsed the config, and done nothing else.
func (t *Template) reader() *reader {
	r := new(*t.parsed)
	r.begin(t.parsed.config.Path)
	r.File, r.config.Spec.Dir = t.parsed.File, t.Dir()
	return r
}
