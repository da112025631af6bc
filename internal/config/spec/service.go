package spec

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/chat"
	"github.com/outflank-reversi/outflank/internal/protocol/turn"
)

// MaxTries bounds a model's tries at one move.
const MaxTries = 20

// Model is the settings of an engine that is a language model.
type Model struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
	// Tries is how many answers it may give for one move.
	Tries int `json:"tries"`
	// Request is a JSON object with more fields for each request, or empty.
	Request string `json:"request,omitempty"`
	// Version is the chat.Version that it is played with.
	Version int `json:"version"`
}

// IsService reports whether the engine is called at a URL, as a model is too.
func (e *Engine) IsService() bool { return e.URL != "" }

// IsModel reports whether the engine is a language model.
func (e *Engine) IsModel() bool { return e.Model != Model{} }

// serviceProtocol follows from the engine's kind. These two are not in the registry, as no program can speak them.
func (e *Engine) serviceProtocol() protocol.Protocol {
	if e.IsModel() {
		return chat.Protocol
	}
	return turn.OverHTTP
}

// ParseURL reads an engine's url, in which Hidden may stand for secrets. Its error does not quote the text.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.ReplaceAll(text, Hidden, "hidden"))
	switch {
	case err != nil:
		return nil, errors.New("is malformed")
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("does not begin with http:// or https://")
	case u.Hostname() == "":
		return nil, errors.New("has no host")
	case strings.Contains(u.RawQuery, " "):
		return nil, errors.New("has a space")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("has a port that is not from 1 to 65535")
	}
	return u, nil
}

// ShownURL returns the engine's URL with Hidden for its user, its password and the values of its query.
func (e *Engine) ShownURL() string {
	u, err := ParseURL(e.URL)
	if err != nil {
		return ""
	}
	shown := u.Scheme + "://"
	if u.User != nil {
		shown += Hidden + "@"
	}
	shown += u.Host + u.EscapedPath()
	for i, field := range strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' }) {
		shown += "?&"[min(i, 1):][:1] + field[:strings.Index(field, "=")+1] + Hidden
	}
	return shown
}

// urlSecrets returns the secrets in the engine's URL, in each form that a service may echo, and a name for each.
func (e *Engine) urlSecrets() (named [][2]string) {
	u, err := ParseURL(e.URL)
	if err != nil || strings.Contains(e.URL, Hidden) {
		return nil
	}
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		named = append(named, [2]string{"user", u.User.String()}, [2]string{"password", password}, [2]string{"basic", basic})
		if password == "" {
			named = append(named, [2]string{"user", u.User.Username()}) // it is a token
		}
	}
	for field := range strings.SplitSeq(u.RawQuery, "&") {
		at := strings.Index(field, "=")
		name, value := field[:max(0, at)], field[at+1:]
		decoded, _ := url.QueryUnescape(value)
		named = append(named, [2]string{name, value}, [2]string{name, decoded})
	}
	return named
}

var variableName = regexp.MustCompile(`^` + ParamName + `$`)

// IsVariableName reports whether text can be the value of key_env.
func IsVariableName(text string) bool { return variableName.MatchString(text) }

// checkService is check for an engine with a URL.
func (e *Engine) checkService() error {
	if _, err := ParseURL(e.URL); err != nil {
		return fmt.Errorf("has a url that %w", err)
	}
	m := e.Model
	if e.IsModel() && (m.Name == "" || m.Prompt == "" || m.Tries < 1 || m.Tries > MaxTries || m.Request != "" && (m.Request[0] != '{' || !json.Valid([]byte(m.Request)))) {
		return errors.New("has a model's setting that is missing or out of range")
	}
	return nil
}

// fitModelLimit is FitLimit for a model, which is told no limit.
func (e *Engine) fitModelLimit() (warnings []string) {
	if e.Limit.Depth > 0 || e.Limit.Nodes > 0 {
		warnings = append(warnings, fmt.Sprintf("engine %q is a model, and takes no limit on depth or nodes", e.Name))
	}
	if e.Limit.Timed() {
		warnings = append(warnings, fmt.Sprintf("engine %q is a model and is not told its time, but loses if it overruns it; limit: {} gives it none", e.Name))
	}
	e.Limit.Depth, e.Limit.Nodes = 0, 0
	return warnings
}
