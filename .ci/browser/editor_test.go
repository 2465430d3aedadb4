package browser

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// serve starts step 06's demo with -serve, and returns its address and a way to stop it early.
func serve(t *testing.T) (address string, stop func()) {
	demo := filepath.Join(t.TempDir(), "demo")
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", demo, "./step06-cancel-during-callback").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.Command(demo, "-serve")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`http://\S+`).FindString(line), stop
}

const (
	box   = "textarea"
	alert = "[role=alert]"
)

// write types text over what is in the box.
func (p *tab) write(text string) {
	p.Helper()
	p.click(box)
	eval[bool](p, `document.querySelector("textarea").select(), true`)
	p.press(kb.Backspace + text)
}

// run writes a scenario, presses Run, and waits for the answer.
func (p *tab) run(script string) {
	p.Helper()
	p.write(script)
	p.untilAnswered(func() { p.click(".editor button") })
}

// untilAnswered calls ask, and waits for a new last scene or a complaint.
func (p *tab) untilAnswered(ask func()) {
	p.Helper()
	const last = `[...document.querySelectorAll(".scene")].at(-1)`
	eval[bool](p, "window.lastBefore = "+last+", true")
	ask()
	p.until(last + ` !== lastBefore || document.querySelector("[role=alert]").textContent !== ""`)
}

// scene presses the button of the scene with this number.
func (p *tab) scene(n int) { p.Helper(); p.click(fmt.Sprintf(".scenes button:nth-child(%d)", n)) }

// untilOwnScene waits, after a load, for the run that the address asks for. Step 06 has two scenes of its own.
func (p *tab) untilOwnScene() {
	p.Helper()
	p.until(`document.querySelectorAll(".scene").length === 3`)
}

func (p *tab) until(condition string) {
	p.Helper()
	for !eval[bool](p, condition) { // The tab's time limit ends this.
	}
}

func (p *tab) expectBox(want string) {
	p.Helper()
	if got := eval[string](p, fmt.Sprintf(`document.querySelector(%q).value`, box)); got != want {
		p.Errorf("the box holds %q, want %q", got, want)
	}
}

const firstScript = "use step05 muduo\nadd R 10ms every 10ms\nin R run 1: cancel R\nrun 20ms"

func TestAReaderEditsAScenarioAndSeesItsRun(t *testing.T) {
	address, stop := serve(t)
	for _, s := range []screen{projector, phone, zoomed} {
		t.Run(s.name, func(t *testing.T) {
			p := visit(t, address)
			p.use(s)
			p.expectBox(firstScript)
			p.click(box)
			p.press(kb.ArrowRight + kb.End)
			p.expect(currentStop, "start") // In the box, the keys move the caret.
			p.press(kb.Escape + kb.ArrowRight)
			p.expect(currentStop+", :focus", "0ms add R", "Next →")

			const script = "add <i>A 7ms\nadd B 7ms\nin <i>A: cancel B\nrun 9 ms"
			p.run(script)
			p.expect("h2, :focus", "Your scenario", "Next →")
			p.expectBox(script)
			for range 5 {
				p.press(kb.ArrowRight)
				p.inspect(s)
			}
			p.expect(".caption", "BUG callback B B runs, although it was cancelled", "skip B B is skipped, because it was cancelled")
			p.expect(".chip:has(.mark)", "<i>A 7ms done", "B 7ms running", "<i>A 7ms done", "B 7ms skipped")
			p.screenshot("editor-" + s.name + "-run")

			p.run("add A 7ms\nrun 9")
			p.expect(alert, `line 2, "run 9": expected a time with a unit (us, ms, s, m or h), such as 10ms or 1.5s, but found "9"`)
			p.screenshot("editor-" + s.name + "-refused")
			p.press("run 1s") // The bad line is selected, so this replaces it.
			p.expectBox("add A 7ms\nrun 1s")

			p.run("add R every 1ms\nrun 1h")
			p.run("add R every 2ms\nrun 1h")
			p.expect(".scenes b", "1", "2", "3")
			p.press(kb.End)
			p.expect(".caption span", "the run is cut short: a run may have at most 300 events", "the run is cut short: a run may have at most 300 events")
		})
	}

	p := visit(t, address)
	stop()
	p.run("add A 1ms")
	p.expect(alert, "The server does not answer. Copy your scenario, and start the demo with -serve again.")
	p.expectBox("add A 1ms")
}

func TestAPageFromAnotherOriginCannotRunAScenario(t *testing.T) {
	address, _ := serve(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><form method="post" action="%srun"><button>Send</button></form>`, address)
	}))
	defer other.Close()
	ctx, closeTab := chromedp.NewContext(chromium)
	defer closeTab()
	p := &tab{t, ctx, other.URL}
	p.do(chromedp.Navigate(other.URL))
	p.click("button")
	p.do(chromedp.WaitVisible(chromedp.CSS("pre")))
	p.expect("pre", "cross-origin request detected from Sec-Fetch-Site header")
}
