package browser

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

//go:embed inspect.js
var inspectScript string

// inspect reports what would make the current stop hard to read. On the
// projector, that includes having to scroll.
func (p *tab) inspect(s screen) {
	p.Helper()
	p.inspectScrolling(s)
	if height := eval[int64](p, "document.documentElement.scrollHeight"); s == projector && height > s.height {
		p.Errorf("on a projector, at %s: the page is %dpx tall", eval[string](p, "location.hash"), height)
	}
}

// inspectScrolling is inspect for a scene that need not fit the screen.
func (p *tab) inspectScrolling(s screen) {
	p.Helper()
	for _, fault := range eval[[]string](p, "("+inspectScript+")()") {
		p.Errorf("on a %s, at %s: %s", s.name, eval[string](p, "location.hash"), fault)
	}
}

// writePage returns the file of a demo's page: of script, or with none, of the lesson's scenes.
func writePage(t *testing.T, demo, script string) string {
	file := filepath.Join(t.TempDir(), "page.html")
	cmd := exec.Command("go", "run", "-C", "../..", "./"+demo+"...", "-html", file)
	if script != "" {
		cmd.Args, cmd.Stdin = append(cmd.Args, "-play", "-"), strings.NewReader(script)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return file
}

func TestEveryStopOfEveryStepReadsWell(t *testing.T) {
	for _, demo := range []string{"step04", "step05", "step06", "step07", "step08", "step09",
		"final/lessons/10", "final/lessons/11", "final/lessons/12"} {
		step := path.Base(demo)
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			p := open(t, writePage(t, demo, ""))
			stops := eval[int](p, `document.querySelectorAll(".timeline button").length`)
			if stops < 5 {
				t.Fatalf("the page has only %d stops", stops)
			}
			for _, s := range []screen{projector, phone, zoomed} {
				p.use(s)
				p.press(kb.Home)
				visited := map[string]bool{}
				for range stops {
					hash := eval[string](p, "location.hash")
					visited[hash] = true
					p.inspect(s)
					p.screenshot(step + "-" + s.name + "-" + hash[1:])
					p.press(kb.ArrowRight)
				}
				if len(visited) != stops {
					t.Errorf("on a %s, the arrow key reached %d of %d stops", s.name, len(visited), stops)
				}
				p.expect("[aria-disabled=true]", "Next →")
			}
			p.click(".scene:not([hidden]) .lesson summary")
			lesson := p.seen(".lesson code")
			if _, err := os.Stat(filepath.Join("../..", lesson[0])); err != nil || !strings.HasPrefix(lesson[0], demo) {
				t.Errorf("the page says that its lesson is %s (%v)", lesson[0], err)
			}
			p.expect("a") // A browser would show a lesson raw, with its answers.
			if step == "step06" {
				p.press(kb.Home)
				p.expect(".heads b", "✗ Broken", "✓ Fixed")
			}
		})
	}
}

func TestAScenarioThatGrowsShowsEachChange(t *testing.T) {
	for _, demo := range []string{"step06", "final/lessons/10"} {
		t.Run(path.Base(demo), func(t *testing.T) {
			p := open(t, writePage(t, demo, "add R every 1ms\nin R: add X 1h\nrun 35ms"))
			for _, s := range []screen{projector, phone} {
				p.use(s)
				for _, stop := range []string{"1.0", "1.1", "1.3", "1.51", "1.105"} {
					eval[bool](p, fmt.Sprintf("location.hash = %q, followAddress(), true", stop))
					p.inspectScrolling(s)
					p.screenshot("growing-" + path.Base(demo) + "-" + s.name + "-" + stop)
				}
			}
		})
	}
}
