package config

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

type schema = jsonschema.Schema

// configSchema builds the content of configs/schema.json from the keys' declarations.
func configSchema() *schema {
	defs := map[string]*schema{}
	for _, s := range sections {
		id, definition := s.definition()
		defs[id] = definition
	}
	root := defs[tournamentKeys.id]
	delete(defs, tournamentKeys.id)
	root.Schema, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "Outflank tournament", defs
	root.Comment = "Generated from the keys in internal/config by: go test ./internal/config -run TestSchemaFileIsCurrent -update"

	for _, k := range tournamentKeys.keys {
		if k.only == nil {
			continue
		}
		inFormat := keyIs("format", k.only...)
		if k.requires != nil {
			inFormat.AllOf = []*schema{k.requires}
		}
		root.DependentSchemas[k.name] = inFormat
		if k.required != "" {
			root.AllOf = append(root.AllOf, &schema{If: keyIs("format", k.only...), Then: hasKeys(k.name)})
		}
	}
	engine := defs[engineKeys.id]
	for _, kind := range engineKinds {
		variant := hasKeys(kind.key)
		variant.PropertyNames = enum(append(kind.otherKeys(), kind.key)...)
		engine.OneOf = append(engine.OneOf, variant)
	}
	return root
}

// definition returns the section's schema. configSchema adds where each key applies.
func (s *section[T]) definition() (id string, _ *schema) {
	d := s.rules.CloneSchemas()
	if d.Types == nil {
		d.Type = "object"
	}
	d.AdditionalProperties = &schema{Not: &schema{}} // written as false
	d.Properties, d.DependentSchemas = map[string]*schema{}, map[string]*schema{}
	for _, k := range s.keys {
		property := k.value.schema.CloneSchemas()
		property.Description = k.doc
		d.Properties[k.name], d.PropertyOrder = property, append(d.PropertyOrder, k.name)
		if k.required != "" && k.only == nil {
			d.Required = append(d.Required, k.name)
		}
		if k.requires != nil {
			d.DependentSchemas[k.name] = k.requires
		}
	}
	return s.id, d
}

// ref returns a schema that refers to the section's definition.
func (s *section[T]) ref() *schema { return &schema{Ref: "#/$defs/" + s.id} }

func enum(words ...string) *schema {
	s := new(schema)
	for _, word := range words {
		s.Enum = append(s.Enum, word)
	}
	return s
}

// wordSchema matches what yamlread's Word takes, a bare placeholder aside.
func wordSchema() *schema { return &schema{Types: []string{"string", "number", "boolean"}} }

// hasKeys matches a mapping that has all the keys.
func hasKeys(keys ...string) *schema { return &schema{Required: keys} }

// keyMatches matches a mapping whose key, if it has one, matches s.
func keyMatches(key string, s *schema) *schema {
	return &schema{Properties: map[string]*schema{key: s}}
}

// keyIs matches a mapping whose key has one of the words as its value.
func keyIs(key string, words ...string) *schema {
	s := keyMatches(key, enum(words...))
	s.Required = []string{key}
	return s
}

func rawJSON(v any) json.RawMessage {
	data, _ := json.Marshal(v) // defaults are texts, numbers and booleans, which always encode
	return data
}
