package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// readTournament reads the keys at the top of a config, and any config that follows it.
func (r *reader) readTournament(root *yaml.Node) {
	t, d := &r.config.Spec, tournamentKeys.open(r, root)
	if !d.OK {
		return
	}
	for name := range d.Values {
		r.keyFiles[name] = r.File
	}
	r.ownLimit = d.Has("limit")
	if r.adapt != nil {
		r.adapt(d)
	}
	r.readTopKeys(d, "format")
	r.beginContest(d)
	d.keepOnly(t.Format, func(k *key[spec.Tournament], n *yaml.Node) {
		if t.Format != "" { // an unknown format has been reported already
			r.Fail(n, "%s does nothing in a %s; remove it, or add format: %s", k.name, t.Format, strings.Join(k.only, " or "))
		}
	})
	// These keys come first and in this order, since later keys depend on their values.
	r.readTopKeys(d, "rules", "timeouts", "limit", "engines", "contest", "sprt", "rounds", "games")
	r.readTopKeys(d, tournamentKeys.outline().Keys...)
	r.inFileOf("engines", func() {
		if r.keyFiles["openings"] == r.File {
			r.checkOpenings(d.Values["openings"])
		} else if len(r.chain) > 0 {
			r.checkOpenings(cmp.Or(d.Values["engines"], root))
		} else {
			r.checkOpenings(root)
		}
	})
	if r.source == pastedText || !slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.RunsProgram() }) {
		t.Dir = ""
	}
	r.inFileOf("format", func() {
		for _, doubt := range t.ScreenDoubts() {
			r.Warn(d.Values["format"], "%s", doubt)
		}
	})
	r.finishContest(d)
	r.readThen(d)
	if encoded, _ := json.Marshal(r.config.Submission()); len(encoded) > spec.MaxSize {
		r.Fail(cmp.Or(d.Values["engines"], root), "the engines' settings add up to more than the limit of %d KiB; move long commands into scripts", spec.MaxSize>>10)
	}
}

func (r *reader) readTopKeys(d *decoder[spec.Tournament], names ...string) {
	for _, name := range names {
		r.inFileOf(name, func() { d.read(&r.config.Spec, name) })
	}
}

// inFileOf calls read with the file that a top-level key was written in as the reader's own, for the sake of relative
// paths and of messages. That is another file if a config has taken the key from the one before it.
func (r *reader) inFileOf(key string, read func()) {
	own := r.File
	r.File = cmp.Or(r.keyFiles[key], own)
	read()
	r.File = own
}
