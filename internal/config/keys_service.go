package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
)

const (
	defaultTries = 3
	// modelMoveTimeout is the default of timeouts.move where a model plays, as one that reasons can take minutes.
	modelMoveTimeout = 10 * time.Minute

	urlExample     = "http://127.0.0.1:8000/move"
	requestExample = "{temperature: 0, max_completion_tokens: 2000}"
)

// The keys of an engine that is called at a URL.
var (
	modelKey = key[engineEntry]{
		name: "model", doc: "A language model's name, as the chat-completions API at url knows it.", only: models,
		value:    store(text(schema{MinLength: new(1)}), func(e *engineEntry) *string { return &e.Model.Name }),
		requires: hasKeys("url"),
	}
	urlKey = key[engineEntry]{
		name: "url", doc: "Each turn is posted here. For a model, it is the API's base URL.", only: services,
		value: store(text(schema{Pattern: `^https?://`, Examples: []any{urlExample}}), func(e *engineEntry) *string { return &e.URL }).
			writtenAs(func(e *engineEntry, _ hider) any { return e.ShownURL() }),
		then: checkURL,
	}
	keyEnvKey = key[engineEntry]{
		name: "key_env", doc: "The variable in the worker's environment that holds its key. Other engines are not given it.",
		only:  slices.Concat(services, programs),
		value: store(text(schema{Pattern: `^` + spec.ParamName + `$`}), func(e *engineEntry) *string { return &e.KeyEnv }),
		then:  checkKeyEnv,
	}
	promptKey = key[engineEntry]{
		name: "prompt", doc: "Replaces the default, and may have {rules}, {board}, {position}, {side}, {legal} and {history}.", only: models,
		value: store(text(schema{MinLength: new(1)}), func(e *engineEntry) *string { return &e.Model.Prompt }).
			orWhenAbsent(func(_ *reader, _ yamlread.Fields, e *engineEntry) { e.Model.Prompt = chat.DefaultPrompt }),
		then: checkPrompt,
	}
	triesKey = key[engineEntry]{
		name: "tries", doc: "A model forfeits after so many answers for one move that are not legal.", only: models,
		value: store(whole(1, spec.MaxTries).orElse(defaultTries), func(e *engineEntry) *int { return &e.Model.Tries }),
	}
	requestKey = key[engineEntry]{
		name: "request", doc: "More fields for each request to a model, such as temperature.", only: models,
		value: store(valueType[string]{schema: schema{Type: "object"}, read: readRequest, write: writeRequest}, func(e *engineEntry) *string { return &e.Model.Request }),
	}
)

var tokenCapKey = key[spec.Tournament]{
	name: "token_cap", doc: "The run is paused once models have used so many tokens in its games.",
	value: store(whole[int64](1, 1e15), func(t *spec.Tournament) *int64 { return &t.TokenCap }),
	then: func(r *reader, f field, t *spec.Tournament) {
		if r.Mistakes() == 0 && !slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.IsModel() || e.Use != "" }) {
			r.Warn(f.node, "token_cap does nothing, as no engine is a model")
		}
	},
}

func checkURL(r *reader, f field, e *engineEntry) {
	u, err := spec.ParseURL(e.URL)
	switch {
	case e.URL == "": // that has been reported
	case err != nil:
		r.Fail(f.node, "the url %v; write it like %s", err, urlExample)
	case strings.Contains(e.URL, spec.Hidden):
		r.Warn(f.node, "a part of the url was hidden when this config was downloaded; put the real one back")
	case u.User != nil && f.in.Has("key_env"):
		r.Fail(f.node, "the url has a user and the engine has key_env, but a request can carry only one; remove the other")
	case u.Scheme == "http" && f.in.Has("key_env") && !isLoopback(u.Hostname()):
		r.Warn(f.node, "the key will cross the network unencrypted; use https://")
	}
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// likeKey matches a long run of letters and digits, which few variables' names have.
var likeKey = regexp.MustCompile(`[A-Za-z0-9]{24}`)

// checkKeyEnv does not quote a bad value, since that is likely to be the key itself.
func checkKeyEnv(r *reader, f field, e *engineEntry) {
	if e.KeyEnv != "" && (!spec.IsVariableName(e.KeyEnv) || likeKey.MatchString(e.KeyEnv)) {
		r.Fail(f.node, "key_env takes the name of a variable, without $, and never the key itself; write it like key_env: MY_KEY, and set MY_KEY where the worker runs")
	}
}

func checkPrompt(r *reader, f field, e *engineEntry) {
	prompt, known := e.Model.Prompt, slices.Sorted(maps.Keys(chat.Placeholders(protocol.Turn{}, board.Othello)))
	for _, name := range spec.Placeholders(prompt) {
		if !slices.Contains(known, name) {
			r.Fail(f.node, "unknown placeholder {%.70s}, which as plain text is written {{%.70[1]s}}; %s", name, yamlread.Suggest(name, known))
		}
	}
	if !slices.ContainsFunc([]string{"board", "position", "history", "legal"}, func(name string) bool { return spec.Mentions(name, prompt) }) {
		r.Warn(f.node, "the prompt tells the model nothing of the game; put {board} and {legal} in it; it is the text itself, not the name of a file")
	} else if r.config.Spec.Rules == board.AntiOthello && !spec.Mentions("rules", prompt) {
		r.Warn(f.node, "the prompt has no {rules}; see that it says that the fewest discs win")
	}
}

// readRequest returns a mapping as JSON with sorted keys, so that their order is no part of the identity. Here
// YAML's own types count, since only the API knows what a field takes.
func readRequest(r *reader, f field) string {
	given := r.Mapping(f.node, yamlread.Section{Name: "request", Example: requestExample}).Values
	fields := map[string]json.RawMessage{}
	for name, n := range given {
		var value any
		err := decodeAny(n, &value)
		if err == nil {
			fields[name], err = json.Marshal(value)
		}
		if slices.Contains(chat.OwnFields(), name) {
			r.Fail(n, "request cannot set %s, which Outflank decides; remove it", name)
		} else if err != nil {
			r.Fail(n, "%.70s cannot be written as JSON; put its keys in quotes, and use finite numbers", name)
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return string(rawJSON(fields))
}

// decodeAny is n.Decode, which panics on some malformed mappings.
func decodeAny(n *yaml.Node, into *any) (err error) {
	defer func() {
		if recover() != nil {
			err = new(yaml.TypeError)
		}
	}()
	return n.Decode(into)
}

func writeRequest(request string, _ hider) any {
	var fields map[string]any
	_ = yaml.Unmarshal([]byte(request), &fields) // JSON is YAML, and no request leaves fields nil
	return fields
}

// finishService completes an engine with a URL, whose keys have been read.
func (r *reader) finishService(in yamlread.Fields, e *engineEntry, mistakesBefore int) {
	at := in.Values[e.kind.key]
	if e.kind.id == modelKind {
		e.Name, e.Model.Version = cmp.Or(e.Name, tidyName(e.Model.Name)), chat.Version
		if in.Lacks("url") {
			r.Fail(at, "a model needs the base URL of its API; add one like url: http://127.0.0.1:8080/v1")
		}
	}
	u, err := spec.ParseURL(e.URL)
	if err != nil || r.Mistakes() > mistakesBefore {
		return
	}
	e.Name, e.Protocol = cmp.Or(e.Name, tidyName(u.Host+strings.TrimSuffix(u.Path, "/"))), e.Speaks().Name
	if r.source != rosterFile {
		r.fitLimit(at, e)
	}
}
