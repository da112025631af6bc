package config

import (
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/sourcetree"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// RepositoryDir returns the folder of the first engine, in whose repository its commits are.
func (t *Template) RepositoryDir() (string, error) {
	r := t.reader()
	dir := ""
	if entry := r.firstEntry(tournamentKeys.open(r, t.root)); entry != nil && entry.Has("dir") {
		dir, _ = r.Text(entry.Values["dir"], "dir")
	}
	_, err := r.Result()
	return program.Resolve(t.Dir(), program.ExpandHome(dir)), err
}

// firstEntry returns the keys of the first engine, or nil after a mistake if that cannot be made of a commit.
func (r *reader) firstEntry(top *decoder[spec.Tournament]) *decoder[engineEntry] {
	const example = "engines: [{command: ./engine, build: make}]"
	list := top.Values["engines"]
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		r.Fail(top.Node, "bisect makes an engine of each commit as the config's first engine says; write it like %s", example)
		return nil
	}
	entry := engineKeys.open(r, list.Content[0])
	if entry.Has("glob") || !entry.Has("command") && !entry.Has("python") && !entry.Has("wasm") {
		r.Fail(list.Content[0], "bisect makes an engine of each commit as this one says, so it needs a command, python or wasm, and no glob; write it like %s", example)
		return nil
	}
	return entry
}

// Match reads the config as a match between two commits of its first engine, with these names and hashes. It leaves
// out the engine's bench, whose output changes with the commits. If the config has no sprt, the caller must set
// SPRT or Games. Its error is a Problems.
func (t *Template) Match(names, hashes [2]string) (*Config, error) {
	r := t.reader()
	r.sources = &sourcetree.Cache{Outputs: r.sources.Outputs} // a search would otherwise keep every commit's files
	var hasTest bool
	r.adapt = func(d *decoder[spec.Tournament]) {
		if r.firstEntry(d) == nil {
			return
		}
		d.Values["format"] = asNode(spec.Match)
		for _, k := range d.section.keys {
			if !k.appliesTo(spec.Match) || k.name == "then" || k.name == "schedule" {
				delete(d.Values, k.name)
			}
		}
		if hasTest = d.Has("sprt"); !hasTest {
			d.Values["sprt"] = asNode(map[string]any{"bounds": []int{0, 1}}) // so that games has no default
		}
		commit := func(i int) Sets { return Sets{"name=" + names[i], "git=" + hashes[i]} }
		d.Values["engines"] = r.twoOf(d.Values["engines"].Content[0], commit(0), commit(1))
	}
	r.readTournament(t.root)
	if !hasTest {
		r.config.Spec.SPRT = nil
	}
	for i := range r.config.Spec.Engines {
		r.config.Spec.Engines[i].Bench = nil
	}
	return r.result()
}
