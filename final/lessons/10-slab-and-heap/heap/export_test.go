package heap

import "fmt"

// Fault says what is wrong with the tree or its index, or returns "".
func (h *Heap) Fault() string {
	for i, e := range h.entries {
		if e.Slot >= len(h.position) || h.position[e.Slot] != i {
			return fmt.Sprintf("slot %d has an entry at position %d, but h.position is %v", e.Slot, i, h.position)
		}
		if parent := (i - 1) / 2; i > 0 && e.Before(h.entries[parent]) {
			return fmt.Sprintf("slot %d, at position %d, comes before its parent, slot %d", e.Slot, i, h.entries[parent].Slot)
		}
	}
	for slot, i := range h.position {
		if i != absent && (i >= len(h.entries) || h.entries[i].Slot != slot) {
			return fmt.Sprintf("slot %d has no entry, but its position is %d, and not absent", slot, i)
		}
	}
	return ""
}
