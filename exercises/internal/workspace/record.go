package workspace

import (
	"encoding/json"

	"example.com/timerlab/exercises/internal/gosrc"
)

// RecordFile is at the root of every workspace.
const RecordFile = recordFile

// Given reports whether, by the text of a workspace's RecordFile, one of its files
// arrived finished and has not been edited.
func Given(record []byte, name string, src []byte) bool {
	var f folder
	return json.Unmarshal(gosrc.Clean(record), &f) == nil && f.Files[name] == sum(src)
}
