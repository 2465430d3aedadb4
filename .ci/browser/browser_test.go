// Package browser tests the demos' step-through pages in headless Chromium,
// which must be on PATH. It is a module of its own, so that the course needs no
// browser. From the repository's root:
//
//	go test -C .ci/browser -count=1 .
//
// Add -screenshots DIR to keep a picture of every stop of every page.
package browser

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

var screenshots = flag.String("screenshots", "", "save screenshots in `DIR`")

// chromium is the one browser, in which each test opens a tab.
var chromium context.Context

func TestMain(m *testing.M) {
	if err := withChromium(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withChromium(m *testing.M) error {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // Not even the browser's own look-ups go out.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),                             // As root it will not start otherwise.
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	ctx, cancel := chromedp.NewContext(allocator)
	defer cancel()
	if err := chromedp.Do(ctx); err != nil {
		return err
	}
	chromium = ctx
	if m.Run() != 0 {
		return errors.New("the browser tests failed")
	}
	return nil
}

// A tab is an open page.
type tab struct {
	*testing.T
	ctx context.Context
	url string // less any query
}

// open opens a file.
func open(t *testing.T, file string) *tab {
	return visit(t, (&url.URL{Scheme: "file", Path: file}).String())
}

// visit opens an address. The test fails if the page ever asks for anything but
// a run of a scenario, or writes to the console.
func visit(t *testing.T, address string) *tab {
	ctx, closeTab := chromedp.NewContext(chromium)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	base, _, _ := strings.Cut(address, "?")
	p := &tab{t, ctx, base}

	var mu sync.Mutex
	var complaints []string // guarded by mu
	p.must(chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if page, _, _ := strings.Cut(e.Request.URL, "?"); !slices.Contains([]string{p.url, p.url + "run", "data:,"}, page) {
				complaints = append(complaints, "requested "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, "threw "+e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "called console."+string(e.Type))
		case *log.EventEntryAdded:
			if e.Entry.URL != p.url+"run" { // A refusal is shown on the page.
				complaints = append(complaints, "logged "+e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		cancel()
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			t.Error("the page", complaint)
		}
	})
	p.do(chromedp.Navigate(address))
	return p
}

// A screen is something to look at the page on.
type screen struct {
	name          string
	width, height int64
	scheme        string
}

var (
	projector = screen{"projector", 1280, 720, "light"}
	phone     = screen{"phone", 360, 640, "dark"}
	// The projector at 200%: zoom gives the page fewer pixels, and makes each bigger.
	zoomed = screen{"zoomed", 640, 360, "light"}
)

func (p *tab) use(s screen) {
	p.do(chromedp.EmulateViewport(s.width, s.height))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.scheme}},
	})
	p.must(err)
}

func (p *tab) press(key string) { p.Helper(); p.do(chromedp.KeyEvent(key)) }

// click first scrolls its target clear of the footer, as a reader would.
func (p *tab) click(selector string) {
	p.Helper()
	eval[bool](p, fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "nearest"}), true`, selector))
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// seen returns the text of the matching elements that can be seen.
func (p *tab) seen(selector string) []string {
	p.Helper()
	return eval[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter(e => e.checkVisibility({visibilityProperty: true}))
		.map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector))
}

// expect checks what can be seen of the matching elements.
func (p *tab) expect(selector string, want ...string) {
	p.Helper()
	if diff := cmp.Diff(append([]string{}, want...), p.seen(selector)); diff != "" {
		p.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func (p *tab) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.must(err)
	p.must(os.MkdirAll(*screenshots, 0o755))
	p.must(os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o644))
}

func eval[T any](p *tab, script string) T {
	p.Helper()
	v, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	p.must(err)
	return v
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.ctx, actions...))
}

func (p *tab) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}
