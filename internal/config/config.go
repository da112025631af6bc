// Package config reads a tournament's YAML file into a spec.Tournament:
// strictly where a mistake could change what is played, and leniently where
// the meaning is plain.
//
// Each key is declared once, in one of the keys_*.go files. Decoding, spelling
// suggestions, configs/schema.json and Describe all follow from that
// declaration, whose form is in key.go.
package config

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/sourcetree"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

const maxFileMiB = 1

// Config is a config file that was read without mistakes.
type Config struct {
	Spec spec.Tournament
	// Path is the config's file, or "-".
	Path string
	// Next is the config of the key then, or nil. Submission puts it into the Spec.
	Next *Config
	// Globs has the engines' patterns, which are relative to the config's directory.
	Globs []string
	// Book is the stored form of the openings, and BookFile the path of the openings file, if any.
	Book     []byte
	BookFile string
	// Openings counts the different openings; 0 means too many to count.
	Openings int
	// Bundles has each engine's list of files, by the list's hash.
	Bundles map[string]bundle.Bundle
	// Sources has the path of each file in Bundles, by the file's hash.
	Sources  map[string]string
	Warnings Problems
}

// Problems is a config's mistakes or its warnings, each with its place.
type Problems = yamlread.Problems

// Load reads the config at path, or from stdin if path is "-", and applies
// each KEY=VALUE of sets. The outputs are files that the command writes, which
// are no part of an engine's working tree. Its error is a Problems.
func Load(path string, stdin io.Reader, sets []string, outputs ...string) (*Config, error) {
	return newReader(path, tournamentFile, outputs...).load(stdin, sets)
}

// LoadAdditions is Load for a config whose engines join an existing tournament, so that one engine is enough.
func LoadAdditions(path string, stdin io.Reader, sets []string, outputs ...string) (*Config, error) {
	return newReader(path, additionsFile, outputs...).load(stdin, sets)
}

// LoadPasted is Load for text from a browser. It reads no file, since this
// machine is not the author's, and leaves it to workers to find the commands.
func LoadPasted(text io.Reader) (*Config, error) {
	return newReader("-", pastedText).load(text, nil)
}

// source is what kind of input is being read.
type source int

const (
	tournamentFile source = iota
	additionsFile         // engines that join a tournament
	pastedText            // a tournament that came without the files around it
	rosterFile            // a worker's own engines
	commandLine           // one engine
)

// reader fills in one Config, and those that follow it.
type reader struct {
	yamlread.Reader
	source source
	config *Config
	// sources has the commits and working trees that have been listed, so that a ref means one commit throughout.
	sources *sourcetree.Cache
	// take, if set, chooses among the matches of globs.
	take func(glob.Match) bool
	// chain has the configs whose key then has led to the one being read.
	chain []link
	configState
}

// configState is the part of a reader that starts afresh with each config.
type configState struct {
	// adapt, if set, changes the top-level keys before they are read.
	adapt func(d *decoder[spec.Tournament])
	// keyFiles has the file that each top-level key was written in.
	keyFiles map[string]string
	// inline is true of a config that is the value of another's key then.
	inline bool
	// ownLimit is true if the config sets limit itself.
	ownLimit bool
	// sharedLimit is the tournament's limit, for engines without their own.
	sharedLimit spec.Limit
	// moveTimeoutSet is true if the config gives timeouts.move.
	moveTimeoutSet bool
	// inEntry is true while a contest's entry is read, whose files do not exist yet.
	inEntry bool
	// engineNodes has, for each engine of the config, the value of its builtin,
	// command, wasm or use key. Problems with the whole engine are reported there.
	engineNodes []*yaml.Node
}

func newReader(path string, from source, outputs ...string) *reader {
	r := &reader{source: from, sources: &sourcetree.Cache{Outputs: outputs}}
	r.begin(path)
	for _, s := range sections {
		r.Sections = append(r.Sections, s.outline())
	}
	return r
}

// begin gives the reader an empty Config for the file at path.
func (r *reader) begin(path string) {
	r.File, r.configState = path, configState{keyFiles: map[string]string{}}
	r.config = &Config{
		Spec: spec.Tournament{Name: nameFromFile(path)}, Path: path,
		Bundles: map[string]bundle.Bundle{}, Sources: map[string]string{},
	}
}

func (r *reader) load(stdin io.Reader, sets []string) (*Config, error) {
	if root := r.parse(stdin, sets); root != nil {
		r.sources.Outputs = slices.Concat(r.sources.Outputs, r.chainFiles(root))
		r.readTournament(root)
	}
	return r.result()
}

// parse is parseFile with each KEY=VALUE of sets applied.
func (r *reader) parse(stdin io.Reader, sets []string) *yaml.Node {
	root := r.parseFile(stdin)
	if root == nil {
		return nil
	}
	for _, argument := range sets {
		root = r.Override(root, quoteNote(argument))
	}
	return root
}

// parseFile returns the root node of r.File, or of stdin for "-". It returns nil after a mistake.
func (r *reader) parseFile(stdin io.Reader) *yaml.Node {
	path := r.File
	var text textfile.Text
	var err error
	if path == "-" && stdin != nil {
		r.File = "stdin"
		text, err = textfile.Read(stdin, maxFileMiB)
	} else {
		text, err = textfile.Open(path, maxFileMiB)
	}
	if err == nil {
		r.config.Spec.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	if err != nil {
		r.AddMistake(yamlread.Problem{File: r.File, Message: "cannot read the config: " + err.Error()})
		return nil
	}
	if text.GuessedLine > 0 {
		r.AddWarning(yamlread.Problem{File: r.File, Line: text.GuessedLine, Message: "the file is not UTF-8 and was read as Windows-1252; save it as UTF-8 if names look wrong"})
	}
	return r.Document(text.Content)
}

func (r *reader) result() (_ *Config, err error) {
	if r.config.Warnings, err = r.Result(); err != nil {
		return nil, err
	}
	r.config.Spec.Warnings = storedWarnings(r.config.Warnings)
	return r.config, nil
}

// storedWarnings words warnings for a run's page, whose readers have no use for the author's folders.
func storedWarnings(warnings Problems) (texts []string) {
	for i, w := range warnings {
		if i == spec.MaxWarnings-1 && len(warnings) > spec.MaxWarnings {
			return append(texts, fmt.Sprintf("there are %d more warnings", len(warnings)-i))
		}
		place := filepath.Base(w.File)
		if w.Line > 0 {
			place += fmt.Sprint(", line ", w.Line)
		}
		texts = append(texts, fmt.Sprintf("%.400s (%.100s)", w.Message, place))
	}
	return texts
}
