package heap

import "slices"

// The rest of this file arrives finished.

// Snapshot copies the entries, by position, for looking at.
func (h *Heap) Snapshot() []Entry { return slices.Clone(h.entries) }
