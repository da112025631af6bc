package spec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/version"
)

// Needs lists the config keys that a coordinator or worker must know to play the tournament. They are the "need"
// tags of the fields that are set, at any depth, and whatever a later release has listed.
func (t *Tournament) Needs() []string {
	needs := appendNeeds(slices.Clone(t.UnmetNeeds), reflect.ValueOf(t))
	if t.Rules == board.AntiOthello {
		needs = append(needs, antiOthelloNeed)
	}
	if slices.ContainsFunc(t.Engines, func(e Engine) bool { return e.NeedsDevice() }) {
		needs = append(needs, DeviceNeed)
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

func appendNeeds(needs []string, v reflect.Value) []string {
	switch v.Kind() {
	case reflect.Pointer:
		return appendNeeds(needs, v.Elem())
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			needs = appendNeeds(needs, element)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).CanInterface() || v.Field(i).IsZero() {
				continue
			}
			if need := v.Type().Field(i).Tag.Get("need"); need != "" {
				needs = append(needs, need)
			}
			needs = appendNeeds(needs, v.Field(i))
		}
	}
	return needs
}

// knownNeeds has every need that this build meets.
var knownNeeds = append(declaredNeeds(reflect.TypeFor[Tournament]()), antiOthelloNeed, DeviceNeed)

func declaredNeeds(t reflect.Type) (needs []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return declaredNeeds(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if need := field.Tag.Get("need"); need != "" {
				needs = append(needs, need)
			}
			if field.IsExported() {
				needs = append(needs, declaredNeeds(field.Type)...)
			}
		}
	}
	return needs
}

func (t *Tournament) needsError() error {
	return fmt.Errorf("its config needs %.200q, which Outflank %s lacks; use a later release", strings.Join(t.UnmetNeeds, ", "), version.String())
}

// plain is a Tournament without its methods, so that JSON has its fields and nothing else.
type plain Tournament

// withNeeds is the JSON of a Tournament. One with needs is in Config, and the fields beside that are a placeholder.
type withNeeds struct {
	plain
	Needs  []string        `json:"needs,omitempty"`
	Config json.RawMessage `json:"config,omitempty"`
}

// MarshalJSON adds the tournament's needs, if it has any.
func (t Tournament) MarshalJSON() ([]byte, error) {
	config, err := json.Marshal(plain(t))
	needs := t.Needs()
	if err != nil || len(needs) == 0 {
		return config, err
	}
	return json.Marshal(withNeeds{t.placeholder(needs), needs, config})
}

// placeholder returns what releases before store format 4 see of a tournament with needs. They would drop the needs
// and the settings that they do not know, but they do refuse an unknown format or protocol, and quote it. Adding
// engines to a tournament checks only the protocol.
func (t *Tournament) placeholder(needs []string) plain {
	refusal := strings.Join(needs, ", ") + " needs a later Outflank"
	return plain{
		Name: t.Name, Format: refusal, Rules: t.Rules, Circumstances: Circumstances{Limited: true},
		Engines: []Engine{{Name: "in the config", Protocol: refusal, Command: []string{""}}},
	}
}

// UnmarshalJSON reverses MarshalJSON, and sets UnmetNeeds.
func (t *Tournament) UnmarshalJSON(data []byte) error {
	var outer withNeeds
	err := json.Unmarshal(data, &outer)
	if err != nil || outer.Config == nil {
		*t = Tournament(outer.plain)
		return err
	}
	*t = Tournament{Name: outer.Name}
	t.UnmetNeeds = slices.DeleteFunc(outer.Needs, func(need string) bool { return slices.Contains(knownNeeds, need) })
	err = json.Unmarshal(outer.Config, (*plain)(t))
	if len(t.UnmetNeeds) > 0 {
		return nil // a later release may have given a field another type, and Check has the better message
	}
	t.UnmetNeeds = nil
	return err
}
