package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const aModel = "  - {model: m, url: 'http://127.0.0.1:1/v1'"

func TestMistakesInAService(t *testing.T) {
	for entry, want := range map[string]string{
		"  - {url: '127.0.0.1:80/move?key=secret'":   "the url is malformed",
		"  - {url: 'ftp://a:secret@127.0.0.1'":       "does not begin with http://",
		"  - {url: 'http:///move'":                   "has no host",
		"  - {url: 'http://127.0.0.1:99999'":         "port",
		"  - {url: 'http://127.0.0.1', tries: 2":     "a service has no tries",
		"  - {url: 'http://127.0.0.1', command: x":   "not both",
		"  - {url: 'http://a@127.0.0.1', key_env: K": "only one",
		"  - {model: m":                 "needs the base URL",
		aModel + ", key_env: sk-secret": "never the key itself",
		aModel + ", key_env: gsk_secret0123456789abcdefghijklmn": "never the key itself",
		aModel + ", prompt: '{bord} {legal}'":                    `did you mean "board"?`,
		aModel + ", tries: 0":                                    "out of range",
		aModel + ", request: {stream: true}":                     "cannot set stream",
		aModel + ", request: {top_p: .nan}":                      "cannot be written as JSON",
		aModel + ", request: {a: {<<: {a: 1}, ? [1] : 2}}":       "cannot be written as JSON",
	} {
		_, err := parse(two + entry + "}")
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s:\n got %v\nwant %s", entry, err, want)
		}
	}
}

func TestWarningsAboutAModel(t *testing.T) {
	for text, want := range map[string]string{
		aModel + ", prompt: Move!}":                          "nothing of the game; put {board} and {legal} in it; it is the text itself",
		aModel + ", prompt: '{board}'}\nrules: anti-othello": "fewest discs win",
		aModel + "}\nlimit: {move_time: 1s}":                 "not told its time",
		aModel + "}\nlimit: {depth: 2}":                      "no limit on depth",
		"  - {url: 'http://bot.invalid', key_env: K}":        "unencrypted",
		"  - {url: 'http://127.0.0.1/?a=[hidden]'}":          "put the real one back",
		"token_cap: 5": "no engine is a model",
		aModel + ", limit: {}, key_env: K}\nlimit: {clock: 1s}": "",
	} {
		warnings := valid(t, two+text).Warnings
		if want == "" && len(warnings) > 0 || !strings.Contains(fmt.Sprint(warnings), want) {
			t.Errorf("%s:\n got %v\nwant %s", text, warnings, want)
		}
	}
}

func TestAModelsIdentityHasWhatDecidesItsMoves(t *testing.T) {
	identity := func(keys string) string { return valid(t, two+aModel+keys+"}").Spec.Engines[2].Identity() }
	for _, same := range []string{", key_env: K", ", tries: 3", ", request: {}", fmt.Sprintf(", prompt: %q", chat.DefaultPrompt)} {
		check.Equal(t, same, identity(same), identity(""))
	}
	for _, other := range []string{", tries: 2", ", request: {seed: 1}", ", prompt: '{board}'"} {
		check.Equal(t, other, identity(other) == identity(""), false)
	}
	check.Equal(t, "the order of fields", identity(", request: {a: 1, b: 2}"), identity(", request: {b: 2, a: 1}"))
	capped, free := valid(t, two+aModel+"}\ntoken_cap: 9").Spec, valid(t, two+aModel+"}").Spec
	check.Equal(t, "the run", capped.Fingerprint(), free.Fingerprint())
	check.Equal(t, "its needs", capped.Needs(), []string{"model", "token_cap", "url"})
	check.Equal(t, "the watchdog", free.Timeouts.Move, 10*time.Minute)
}

func TestADescribedServiceLoadsAgainWithoutItsSecrets(t *testing.T) {
	text := two + aModel + ", key_env: K, request: {temperature: 0.5, seed: 12345678, stop: ['no'], reasoning: {effort: low}}}\n" +
		"  - {url: 'https://ann:hunter2@127.0.0.1/move?key=sesame&bare-token'}\ntoken_cap: 9"
	check.NoError(t, schemaAccepts(t, text))
	stored := valid(t, text).Spec
	described, err := Describe(&stored)
	check.NoError(t, err)
	again := valid(t, string(described)).Spec
	check.Equal(t, "the model and the cap", []any{again.Engines[2], again.TokenCap}, []any{stored.Engines[2], int64(9)})
	check.Equal(t, "the service", []string{again.Engines[3].Name, again.Engines[3].URL}, []string{"127.0.0.1/move", "https://[hidden]@127.0.0.1/move?key=[hidden]&[hidden]"})
	check.Equal(t, "a text", spec.HideEnv(stored.Engines...)("hunter2, sesame, bare-token"), "[hidden], [hidden], [hidden]")
}
