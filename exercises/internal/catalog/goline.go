package catalog

import (
	"fmt"
	"go/version"
	"regexp"
)

// goLine matches the line of a go.mod or a go.work that says which Go it needs.
var goLine = regexp.MustCompile(`(?m)^go (\d\S*)`)

// GoWork returns a go.work that keeps one in a folder above from capturing a module.
func GoWork(mod []byte) []byte { return fmt.Appendf(nil, "%s\n\nuse .\n", goLine.Find(mod)) }

// RaiseGo gives own the course's go line, if that is later.
func RaiseGo(own, course []byte) []byte {
	had, needed := goLine.FindSubmatch(own), goLine.FindSubmatch(course)
	if had == nil || needed == nil || version.Compare("go"+string(had[1]), "go"+string(needed[1])) >= 0 {
		return own
	}
	return goLine.ReplaceAllLiteral(own, needed[0])
}
