package freelist

import "example.com/timerlab/step01-timestamp/timestamp"

// A Pool hands out records, and takes them back for the next timer.
type Pool struct {
	// TODO: add what the pool has to remember.
}

// Get fills in a record for a new timer, and returns the timer's id.
func (p *Pool) Get(callback func(), when timestamp.Timestamp) ID {
	// TODO: take a free record, or make one.
	return ID{}
}

// Lookup returns the record of the timer that id names, or nil if it is gone.
func (p *Pool) Lookup(id ID) *Record {
	// TODO: decide whether id still names the timer in its record.
	return nil
}

// Put frees the record of the timer that id names, and reports whether there
// was such a timer.
func (p *Pool) Put(id ID) bool {
	// TODO: keep the record for a later Get.
	return false
}
