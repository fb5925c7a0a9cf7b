package config

import (
	"maps"
	"slices"
	"strings"

	"airsl/hooks/catalogue"
	"airsl/internal/hosts"
	"airsl/internal/lib/filetype"
	"airsl/internal/term"
	"airsl/preset"
)

// An object is a part of a JSON schema.
type object = map[string]any

// Schema returns the JSON schema of a config file, ready to be encoded.
func Schema() any {
	hook := policySchemas(preset.PolicyKeys, preset.GrantKeys, preset.CeilingKeys)
	for _, k := range keys() {
		schema := schemaOf(k.field(new(entry)))
		switch k.name {
		case "use": // Beside "repo" it may be any id.
			schema = oneOrMore(object{"anyOf": []object{{"enum": catalogue.Names()}, {"type": "string"}}})
		case "on":
			schema = oneOrMore(eventSchema())
		}
		hook[k.name] = described(schema, k.help)
	}
	entry := table(hook)
	entry["oneOf"] = []object{{"required": []string{"use"}}, {"required": []string{"script", "on"}}, {"required": []string{"run", "on"}}}

	overriding := maps.Clone(hook)
	for _, key := range sourceKeys() {
		delete(overriding, key)
	}
	overriding["skip"] = described(schemaOf(new(bool)), "Leave the hook out.")

	top := policySchemas(preset.PolicyKeys)
	top["include"] = described(schemaOf(new([]string)), "Configs whose hooks run too: pre-commit's, prek's or airsl's. A path or a glob, from this file's folder.")
	top["override"] = described(object{"type": "object", "additionalProperties": table(overriding)}, "Keys for the hooks with that name, id or alias.")
	top["stage_fixes"] = described(schemaOf(new(bool)), "Stage what pre-commit's hooks change, and let the commit go on.")
	top[checkOnStopKey] = described(schemaOf(new(bool)), "The hooks of git:pre-commit also check what an agent has changed, at the end of each turn.")
	top["agents"] = described(oneOrMore(object{"enum": hosts.Agents()}), "The agents that agent:KIND means.")
	top["grants"] = described(table(policySchemas(preset.GrantKeys)), "Grants for every hook.")
	top["limits"] = described(table(policySchemas(preset.CeilingKeys)), "Limits for every hook that sets none of its own.")
	top["hook"] = described(object{"type": "array", "items": entry}, "The hooks.")
	schema := table(top)
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", DefaultName
	return schema
}

func policySchemas(groups ...preset.Group) object {
	schemas := object{}
	for _, key := range preset.Keys() {
		if slices.Contains(groups, key.Group) {
			schemas[key.Name] = described(schemaOf(key.In(new(preset.Spec))), key.Help)
		}
	}
	return schemas
}

// schemaOf describes the values that a field is decoded from.
func schemaOf(field any) object {
	text := object{"type": "string"}
	switch field := field.(type) {
	case *bool, *negated, *OnStop:
		return object{"type": "boolean"}
	case *string:
		return text
	case *[]string, *moreGlobs:
		return oneOrMore(text)
	case *operations:
		return oneOrMore(object{"enum": operationNames()})
	case *types:
		return oneOrMore(object{"enum": filetype.Names()})
	case *words, *moreArgs:
		return object{"type": "array", "items": text}
	case *map[string]string:
		return object{"type": "object", "additionalProperties": text}
	case interface{ Choices() []string }:
		if _, isSet := field.(interface{ Names() []string }); isSet {
			return oneOrMore(object{"enum": field.Choices()})
		}
		return object{"enum": field.Choices()}
	}
	return object{"type": []string{"string", "number"}} // a ceiling
}

// eventSchema offers the known events, and accepts any other of an agent's.
func eventSchema() object {
	known := []string{Manual().String()}
	for _, kind := range hosts.AgentKinds() {
		known = append(known, anyAgent+string(kind))
	}
	for _, host := range append(hosts.Agents(), hosts.Git) {
		for _, name := range host.Events() {
			known = append(known, Event{host, name}.String())
		}
	}
	other := "^(" + strings.Join(term.Strings(hosts.Agents()), "|") + "):."
	return object{"anyOf": []object{{"enum": known}, {"type": "string", "pattern": other}}}
}

func oneOrMore(item object) object {
	return object{"anyOf": []object{item, {"type": "array", "items": item}}}
}

func table(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func described(schema object, help string) object {
	schema["description"] = help
	return schema
}
