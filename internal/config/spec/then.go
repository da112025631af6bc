package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// MaxChain bounds the configs that follow one another by their key then, the first included.
const MaxChain = 10

// Then is the config that is played once another has passed. It stays encoded until then, and so keeps its own needs.
type Then struct {
	// Name is the config's.
	Name   string          `json:"name,omitempty"`
	Config json.RawMessage `json:"config,omitempty"`
}

// NewThen encodes a config that is to follow another.
func NewThen(t *Tournament) Then {
	config, _ := json.Marshal(t) // a tournament always encodes
	return Then{t.Name, config}
}

// IsZero reports whether no config follows.
func (n Then) IsZero() bool { return n.Name == "" }

// Decode returns the config.
func (n Then) Decode() (*Tournament, error) {
	t := new(Tournament)
	return t, json.Unmarshal(n.Config, t)
}

// Later returns the configs that follow t, in order, as far as they can be read.
func (t *Tournament) Later() (later []*Tournament) {
	for !t.Then.IsZero() && len(later) < MaxChain {
		next, err := t.Then.Decode()
		if err != nil {
			break
		}
		later, t = append(later, next), next
	}
	return later
}

// checkThen is Check for the configs that follow t.
func (t *Tournament) checkThen() error {
	if t.Then.IsZero() {
		return nil
	}
	later := t.Later()
	switch {
	case len(later) == 0 || later[0].Name != t.Then.Name:
		return errors.New("the config of its key then cannot be read")
	case len(later) >= MaxChain:
		return fmt.Errorf("then leads to more than %d configs", MaxChain)
	case t.Repeat != nil:
		return errors.New("it cannot have both schedule and then")
	case slices.ContainsFunc(later, func(next *Tournament) bool { return next.Name == t.Name }):
		return fmt.Errorf("then leads back to %q", t.Name)
	}
	if err := later[0].Check(); err != nil {
		return fmt.Errorf("then %q: %w", t.Then.Name, err)
	}
	return nil
}

// UseTuned gives the values that a tune has found to the first engine of t, and of each config that follows t.
// It changes only params that the engine has. A later tune starts from them.
func (t *Tournament) UseTuned(values map[string]float64) {
	engines := t.Engines[:1]
	if t.Tune != nil {
		engines, values = t.Engines, maps.Clone(values)
		for i, p := range t.Tune.Params {
			if value, ok := values[p.Name]; ok {
				values[p.Name] = p.Round(value)
				t.Tune.Params[i].Start = values[p.Name]
			}
		}
	}
	for _, e := range engines {
		for name, value := range values {
			if _, has := e.Params[name]; has {
				e.Params[name] = strconv.FormatFloat(value, 'f', -1, 64)
			}
		}
	}
	if later := t.Later(); len(later) > 0 {
		later[0].UseTuned(values)
		t.Then = NewThen(later[0])
	}
}
