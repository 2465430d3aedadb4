package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheEditorLosesNoText(t *testing.T) {
	address, _ := serve(t)
	editor := func(t *testing.T) *tab {
		p := visit(t, address)
		p.use(projector)
		return p
	}
	const one, two = "add One 1ms\nrun 1ms", "\nadd Two 2ms # 2 & <2>\nrun 2ms"

	t.Run("each scene keeps its own draft, through a reload", func(t *testing.T) {
		p := editor(t)
		p.expect(".differs")
		p.scene(2)
		p.write(two)
		p.scene(1)
		p.do(chromedp.Reload())
		p.expectBox(firstScript)
		p.write("")
		p.do(chromedp.Reload())
		p.expectBox("")
		p.scene(2)
		p.expectBox(two)
		p.expect(".differs", "This text differs from the scenario that is shown.")
	})

	t.Run("a run in one scene leaves another's scenario alone", func(t *testing.T) {
		p := editor(t)
		p.run(one)
		p.write(one + "\n# edited beside its run")
		p.scene(2)
		p.run(two)
		p.expect(".differs")
		p.do(chromedp.Reload())
		p.untilOwnScene()
		p.expectBox(two)
		p.scene(1)
		p.expectBox(one + "\n# edited beside its run")
	})

	t.Run("the page's example runs from the keyboard, and the caret stays in the box", func(t *testing.T) {
		p := editor(t)
		p.click(".editor summary")
		p.click(".scene:not([hidden]) .lesson summary")
		p.screenshot("editor-help")
		example := eval[string](p, `document.querySelector(".editor pre").textContent`)
		p.write(example)
		p.untilAnswered(func() { p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))) })
		p.expect("h2", "Your scenario")
		p.press(" # more")
		p.expectBox(example + " # more")
	})

	t.Run("a complaint stays with its scene", func(t *testing.T) {
		p := editor(t)
		p.run("add every 10ms")
		p.scene(2)
		p.expect(alert)
		p.scene(1)
		p.expect(alert, `line 1, "add every 10ms": expected a timer's name, such as A, but found "every"`)
	})

	t.Run("what is typed during a run stays, and so does the caret", func(t *testing.T) {
		for _, script := range []string{one, "refused"} {
			p := editor(t)
			answer := p.startSlowRun(script)
			p.click(box)
			p.press("\n# during")
			answer()
			p.press(" and after")
			p.expectBox(script + "\n# during and after")
		}
	})

	t.Run("a run that ends does not take the reader from another scene", func(t *testing.T) {
		p := editor(t)
		answer := p.startSlowRun(one)
		p.scene(2)
		p.write(two)
		answer()
		p.expectBox(two)
		p.scene(3)
		p.expectBox(one)
	})

	t.Run("a reload or a link comes back to the moment of one's own run", func(t *testing.T) {
		p := editor(t)
		p.scene(2)
		p.run(two)
		p.press(kb.ArrowRight + kb.ArrowRight)
		link := eval[string](p, "location.href")
		p.write("not run yet")
		p.do(chromedp.Reload())
		p.untilOwnScene()
		p.expect("h2, "+currentStop, "Your scenario", "2ms callback Two")
		p.expectBox("not run yet")

		other := visit(t, link)
		other.untilOwnScene()
		other.expect("h2, "+currentStop, "Your scenario", "2ms callback Two")
		other.expectBox(two)
	})

	t.Run("a link to a wrong scenario says what is wrong", func(t *testing.T) {
		p := visit(t, address+"?from=2&run=cancel+A#3.1")
		p.until(`document.querySelector("[role=alert]").textContent !== ""`)
		p.expect(alert, `line 1, "cancel A": no line adds a timer called "A" (capitals matter)`)
	})
}

// startSlowRun runs script, but holds the request back until answer is called.
func (p *tab) startSlowRun(script string) (answer func()) {
	p.Helper()
	eval[bool](p, `{
		const send = fetch;
		window.fetch = (...request) => new Promise(resolve => { window.release = () => resolve(send(...request)); });
	} true`)
	p.write(script)
	p.click(".editor button")
	return func() { p.untilAnswered(func() { eval[bool](p, "release(), true") }) }
}
