package sync

import "github.com/reprise/reprise/internal/ingame/hook"

func repriseStoring(key any) {
	if hook.Recorded() && hook.IsDirect() {
		hook.KeyStored(key)
	}
}

// Store notes the key.
func (m *Map) Store(key, value any) {
	repriseStoring(key)
	m.unpatchedStore(key, value)
}

// LoadOrStore notes the key.
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	repriseStoring(key)
	return m.unpatchedLoadOrStore(key, value)
}

// Swap notes the key.
func (m *Map) Swap(key, value any) (previous any, loaded bool) {
	repriseStoring(key)
	return m.unpatchedSwap(key, value)
}

// Range goes in the order that the recorder chooses.
func (m *Map) Range(f func(key, value any) bool) {
	if !hook.Recorded() || !hook.IsDirect() {
		m.unpatchedRange(f)
		return
	}
	var keys []any
	m.unpatchedRange(func(key, _ any) bool {
		keys = append(keys, key)
		return true
	})
	hook.SortKeys(keys)
	for _, key := range keys {
		if value, ok := m.Load(key); ok && !f(key, value) {
			return
		}
	}
}
