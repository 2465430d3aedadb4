package timer_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestTheGuaranteesPageNamesOnlyTestsThatExist(t *testing.T) {
	var sources strings.Builder
	for _, dir := range []string{"timer", "eventloop", "soak", "internal/core"} {
		paths, err := filepath.Glob(filepath.Join("..", dir, "*_test.go"))
		check.OK(t, err)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			check.OK(t, err)
			sources.Write(source)
		}
	}
	page, err := os.ReadFile("../docs/guarantees.md")
	check.OK(t, err)
	names := regexp.MustCompile(`\b(Test|Fuzz)[A-Z]\w+`).FindAllString(string(page), -1)
	check.Equal(t, "the page names tests", true, len(names) > 0)
	for _, name := range names {
		if !strings.Contains(sources.String(), "func "+name+"(") {
			t.Errorf("the page names %s, and there is no such test", name)
		}
	}
}
