package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// decode reads the keys one by one, so that each error can name its key.
func (s *Scene) decode(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("%s:%d: a scene is JSON, and this is not: %w", s.Path, 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return fmt.Errorf("%s: a scene is one JSON object, in braces", s.Path)
	}
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" {
			fields[key] = value
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, known := fields[strings.ToLower(key)]
		if !known {
			keys := slices.Sorted(maps.Keys(fields))
			if meant := Nearest(key, keys); meant != "" {
				return fmt.Errorf("%s: unknown key %q; did you mean %q?", s.Path, key, meant)
			}
			return fmt.Errorf("%s: unknown key %q; a scene has: %s", s.Path, key, strings.Join(keys, ", "))
		}
		if string(values[key]) == "null" {
			continue
		}
		if err := decodeField(values[key], field); err != nil {
			return fmt.Errorf("%s: %q: %w", s.Path, key, err)
		}
	}
	return nil
}

func decodeField(data json.RawMessage, field reflect.Value) error {
	err := decodeStrictly(data, field.Addr())
	var entries map[string]json.RawMessage
	if err != nil && field.Kind() == reflect.Map && field.Type() != reflect.TypeFor[Defines]() && json.Unmarshal(data, &entries) == nil {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if err := decodeStrictly(entries[name], reflect.New(field.Type().Elem())); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return err
}

func decodeStrictly(data []byte, into reflect.Value) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(into.Interface())
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		expected, named := map[reflect.Kind]string{
			reflect.String: "a name in quotes", reflect.Map: "an object", reflect.Struct: "an object", reflect.Slice: "a list",
		}[wrong.Type.Kind()]
		if !named {
			expected = "true or false"
		}
		return fmt.Errorf("expected %s, but found %s", expected, strings.Replace(wrong.Value, "array", "a list", 1))
	}
	return err
}
