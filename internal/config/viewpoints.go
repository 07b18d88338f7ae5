package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// viewpoints takes a table of names and lists. A name with dots need not be quoted.
func viewpoints(value any) (map[string][]string, error) {
	table, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New(`expected a table, such as { "Game.Me" = [0, 1], "Game.Host" = [true, false] }`)
	}
	all := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if _, isTable := table[name].(map[string]any); isTable {
			inner, err := viewpoints(table[name])
			if err != nil {
				return nil, err
			}
			for rest, values := range inner {
				all[name+"."+rest] = values
			}
			continue
		}
		list, _ := table[name].([]any)
		if len(list) == 0 {
			return nil, fmt.Errorf("%s: expected the list of its values on other peers, such as [0, 1]", name)
		}
		for _, item := range list {
			switch item := item.(type) {
			case string:
				all[name] = append(all[name], strconv.Quote(item))
			case int64, bool:
				all[name] = append(all[name], fmt.Sprint(item))
			default:
				return nil, fmt.Errorf("%s: %v is not a whole number, a bool or a string", name, item)
			}
		}
	}
	return all, nil
}
