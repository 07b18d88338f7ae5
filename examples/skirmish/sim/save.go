package sim

import "encoding/json"

// saved is a World as a joiner is sent it.
type saved struct {
	*World
	Morale [2]int32
}

// Save returns the world as it is.
func (w *World) Save() ([]byte, error) {
	s := saved{World: w}
	if Planted != Unsaved {
		s.Morale = w.morale
	}
	return json.Marshal(s)
}

// Load replaces the world with one that was saved.
func (w *World) Load(data []byte) error {
	s := saved{World: new(World)}
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	s.morale = s.Morale
	*w = *s.World
	return nil
}
