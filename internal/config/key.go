package config

import (
	"cmp"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// key declares one key of a mapping that is read into a T. Only name and value are needed.
type key[T any] struct {
	name string
	// doc is the key's description in the schema, which editors show.
	doc string
	// label is what messages call the key, if not its name.
	label string
	// value says what the key takes and where that is stored. Most keys use
	// store, with one of the types in valuetype.go.
	value value[T]
	// only lists the formats, or the kinds of engine, that take the key. Nil means all.
	only []string
	// required, if set, is the mistake that is reported when the key is left out.
	required string
	// needsFiles marks a key that names files, which a pasted config may not use.
	needsFiles bool
	// then runs after the value is stored, for checks that involve other keys.
	then func(r *reader, f field, into *T)
	// requires tells the schema what must hold of the mapping when it has the key.
	requires *schema
}

// value is how a key's value is read into a T, and written back from one.
type value[T any] struct {
	schema *schema
	read   func(r *reader, f field, into *T)
	// absent, if set, runs in place of read when the key is left out.
	absent func(r *reader, in yamlread.Fields, into *T)
	// write, if set, returns the value for Describe, which leaves out a zero value.
	write func(from *T, hide hider) any
}

// field is the value that a config gives to one key.
type field struct {
	node *yaml.Node
	// label is what messages call the key.
	label string
	// in is the mapping that holds the key.
	in yamlread.Fields
	// mistakesBefore is the reader's count of mistakes from before it came to that mapping.
	mistakesBefore int
}

func (k *key[T]) appliesTo(formatOrKind string) bool {
	return k.only == nil || slices.Contains(k.only, formatOrKind)
}

// section declares a mapping with fixed keys, which is read into a T.
type section[T any] struct {
	// id is the section's name among the schema's $defs.
	id string
	// name is what messages call the section, and example is what they show of it.
	name, example string
	// keys are listed in messages in this order, and read in it unless decoder.read takes some first.
	keys []key[T]
	// writeFirst names the keys that Describe writes before the others, in order.
	writeFirst []string
	// rules has what the schema says of the section beyond its single keys.
	rules schema
}

// anySection is a section, whatever it is read into.
type anySection interface {
	outline() yamlread.Section
	definition() (id string, _ *schema)
}

// sections lists the sections of a tournament's config, for the schema and for
// telling a user which section a misplaced key belongs in.
var sections = []anySection{
	tournamentKeys, engineKeys, limitKeys, timeoutsKeys, openingsKeys, adjudicateKeys, sprtKeys, adaptiveKeys, tuneKeys, rangeKeys, scheduleKeys,
	dialectKeys, discsKeys, sidesKeys, betweenKeys, familyLimitKeys, benchKeys, contestKeys, markKeys,
}

func (s *section[T]) outline() yamlread.Section {
	return yamlread.Section{Name: s.name, Keys: s.names(func(*key[T]) bool { return true }), Example: s.example}
}

// names lists the keys that match: those named in first, and then the others in their declared order.
func (s *section[T]) names(match func(*key[T]) bool, first ...string) (names []string) {
	for _, k := range s.ordered(first) {
		if match(k) {
			names = append(names, k.name)
		}
	}
	return names
}

// ordered returns the keys named in first, and then the others in their declared order.
func (s *section[T]) ordered(first []string) []*key[T] {
	keys := make([]*key[T], len(first), len(s.keys))
	for i := range s.keys {
		if at := slices.Index(first, s.keys[i].name); at >= 0 {
			keys[at] = &s.keys[i]
		} else {
			keys = append(keys, &s.keys[i])
		}
	}
	return keys
}

// decoder reads one mapping's keys, each once. A copy of a decoder goes on independently.
type decoder[T any] struct {
	yamlread.Fields
	r              *reader
	section        *section[T]
	unread         []*key[T]
	mistakesBefore int
}

// open checks that n is a mapping of the section's keys, and reads no value yet.
func (s *section[T]) open(r *reader, n *yaml.Node) *decoder[T] {
	d := s.decoder(r, yamlread.Fields{})
	d.Fields = r.Mapping(n, s.outline())
	return d
}

func (s *section[T]) decoder(r *reader, in yamlread.Fields) *decoder[T] {
	return &decoder[T]{Fields: in, r: r, section: s, unread: s.ordered(nil), mistakesBefore: r.Mistakes()}
}

// defaults returns what the section holds when a config leaves all of it out.
func (s *section[T]) defaults(r *reader) (t T) {
	s.decoder(r, yamlread.Fields{}).readRest(&t)
	return t
}

// read reads the named keys now, in the order given. It is for keys that others depend on.
func (d *decoder[T]) read(into *T, names ...string) {
	for _, name := range names {
		if at := slices.IndexFunc(d.unread, func(k *key[T]) bool { return k.name == name }); at >= 0 {
			d.readKey(d.unread[at], into)
			d.unread = slices.Concat(d.unread[:at], d.unread[at+1:])
		}
	}
}

// readRest reads the keys that are still unread, in their declared order.
func (d *decoder[T]) readRest(into *T) {
	for _, k := range d.unread {
		d.readKey(k, into)
	}
	d.unread = nil
}

func (d *decoder[T]) readKey(k *key[T], into *T) {
	if k.required != "" && d.Lacks(k.name) {
		d.r.Fail(d.Node, "%s", k.required)
	}
	if !d.Has(k.name) {
		if k.value.absent != nil {
			k.value.absent(d.r, d.Fields, into)
		}
		return
	}
	f := field{d.Values[k.name], cmp.Or(k.label, k.name), d.Fields, d.mistakesBefore}
	k.value.read(d.r, f, into)
	if k.then != nil {
		k.then(d.r, f, into)
	}
}

// keepOnly drops the keys that do not apply to a format or a kind of engine,
// and calls refuse for each of them that the config has.
func (d *decoder[T]) keepOnly(formatOrKind string, refuse func(k *key[T], n *yaml.Node)) {
	var kept []*key[T]
	for _, k := range d.unread {
		if k.appliesTo(formatOrKind) {
			kept = append(kept, k)
		} else if d.Has(k.name) {
			refuse(k, d.Values[k.name])
			delete(d.Values, k.name)
		}
	}
	d.unread = kept
}

// refusePastedFiles records a mistake, and returns true, if a pasted config has
// a key that needs files. Of several such keys it blames one, those in first before others.
func (d *decoder[T]) refusePastedFiles(first ...string) bool {
	if d.r.source != pastedText {
		return false
	}
	names := d.section.names(func(k *key[T]) bool { return k.needsFiles && d.Has(k.name) }, first...)
	if len(names) > 0 {
		d.r.Fail(d.Values[names[0]], `%s needs files, which do not come with a pasted config; use "outflank submit" on the machine that has them`, names[0])
	}
	return len(names) > 0
}
