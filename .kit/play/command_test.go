//go:build !wasm

package play_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// mistakes goes at the top of step 04's Remove. A timer's interval picks one.
const mistakes = `
	switch t.Interval().Milliseconds() {
	case 1:
		panic("mine")
	case 2:
		println("listqueue/queue.go:97: write Queue.Remove next")
		os.Exit(1)
	case 3:
		for {
		}
	case 4:
		return q.Remove(t)
	case 5:
		go panic("elsewhere")
		select {}
	case 6:
		for all := [][]byte{}; ; {
			all = append(all, make([]byte, 1<<24))
			time.Sleep(2 * time.Millisecond) // or 32 bits would run out first
		}
	case 7:
		os.Stdout.WriteString("debugging\n")
	}
`

// learnersDemo builds step 04's demo on a queue that has the mistakes.
func learnersDemo(t *testing.T) string {
	source, err := filepath.Abs("../../step04-sorted-list/listqueue/queue.go")
	check.OK(t, err)
	code, err := os.ReadFile(source)
	check.OK(t, err)
	code = regexp.MustCompile(`(?m)^func \(q \*Queue\) Remove.*`).ReplaceAll(code, []byte("$0"+mistakes))
	dir := t.TempDir()
	spoilt, overlay, demo := filepath.Join(dir, "queue.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "demo.exe")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {source: spoilt}})
	check.OK(t, err)
	check.OK(t, os.WriteFile(spoilt, []byte(strings.Replace(string(code), "import (", `import ("os"; "time";`, 1)), 0o644))
	check.OK(t, os.WriteFile(overlay, replace, 0o644))
	if out, err := exec.Command("go", "build", "-overlay", overlay, "-o", demo, "../../step04-sorted-list").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return demo
}

func contains(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, w := range want {
		if !strings.Contains(got, w) {
			t.Errorf("%q is missing from:\n%.2000s", w, got)
		}
	}
}

func TestTheCommand(t *testing.T) {
	demo := learnersDemo(t)
	run := func(t *testing.T, script string, status int, args ...string) string {
		t.Helper()
		cmd := exec.Command(demo, args...)
		cmd.Stdin = strings.NewReader(script)
		out, _ := cmd.CombinedOutput()
		check.Equal(t, "exit status, after\n"+string(out), status, cmd.ProcessState.ExitCode())
		return string(out)
	}

	const place = "in listqueue.(*Queue).Remove, step04-sorted-list/listqueue/queue.go:"
	for interval, want := range map[string][]string{
		"1ms": {"panic: mine", place},
		"2ms": {"write Queue.Remove next"},
		"3ms": {"is there an endless loop, or a wait", place},
		"4ms": {"stack overflow", place},
		"5ms": {"panic: elsewhere"},
		"6ms": {"more than 512 MB", place},
	} {
		t.Run("a learner's mistake is named: "+want[0], func(t *testing.T) {
			t.Parallel()
			out := run(t, "add A every "+interval+"\ncancel A\nrun 1s", 1, "-play", "-")
			contains(t, out, append(want, `failed at line 2, "cancel A", in the run "every add sets the alarm"`)...)
			if strings.Contains(out, "goroutine ") {
				t.Errorf("the stack dump was passed on:\n%s", out)
			}
		})
	}
	t.Run("what the learner prints is passed on", func(t *testing.T) {
		contains(t, run(t, "add A every 7ms\ncancel A", 0, "-play", "-"), "debugging\n", "-- broken:", "-- fixed:", "A leaves timers")
	})
	t.Run("a run that is cut short is shown, and fails", func(t *testing.T) {
		contains(t, run(t, "add R every 1ms\nrun 1h", 1, "-play", "-"), "callback R", "at 150ms the run is cut short")
	})
	t.Run("a page names its lesson, and never replaces its scenario", func(t *testing.T) {
		file, page := filepath.Join(t.TempDir(), "s.txt"), filepath.Join(t.TempDir(), "s.html")
		check.OK(t, os.WriteFile(file, []byte("add <b> 1ms"), 0o644))
		contains(t, run(t, "", 1, "-play", file, "-html", file), "would overwrite the scenario")
		run(t, "", 0, "-play", file, "-html", page)
		html, err := os.ReadFile(page)
		check.OK(t, err)
		contains(t, string(html), "add &lt;b&gt; 1ms", "<code>step04-sorted-list/README.md</code>")
	})
	t.Run("the server", func(t *testing.T) { testServer(t, demo) })
}

func testServer(t *testing.T, demo string) {
	cmd := exec.Command(demo, "-serve")
	out, err := cmd.StdoutPipe()
	check.OK(t, err)
	check.OK(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	check.OK(t, err)
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)

	const good = "add A 1ms\nrun 1s"
	for _, tt := range []struct {
		method, path, body, header, value string
		status                            int
		want                              string
	}{
		{"GET", "", "", "", "", 200, "Sharing one alarm"},
		{"GET", "main.go", "", "", "", 404, ""},
		{"GET", "run", "", "", "", 405, ""},
		{"POST", "run", "add A 1ms\nrun", "", "", 422, "line 2"},
		{"POST", "run", strings.Repeat(good+"\n", 5000), "", "", 422, "at most 64 KB"},
		{"POST", "run", "add A every 1ms\ncancel A", "", "", 422, "panic: mine"},
		{"POST", "run", good, "Sec-Fetch-Site", "same-origin", 200, "A runs on time"},
		{"POST", "run", good, "Sec-Fetch-Site", "cross-site", 403, ""},
		{"POST", "run", good, "Sec-Fetch-Site", "same-site", 403, ""},
		{"POST", "run", good, "Origin", "http://other.example", 403, ""},
		{"POST", "run", good, "Host", "other.example", 403, ""},
		{"GET", "", "", "Host", "other.example", 403, ""},
	} {
		req, err := http.NewRequestWithContext(t.Context(), tt.method, address+tt.path, strings.NewReader(tt.body))
		check.OK(t, err)
		if tt.header == "Host" {
			req.Host = tt.value
		} else if tt.header != "" {
			req.Header.Set(tt.header, tt.value)
		}
		resp, err := http.DefaultClient.Do(req)
		check.OK(t, err)
		body, err := io.ReadAll(resp.Body)
		check.OK(t, err)
		check.OK(t, resp.Body.Close())
		check.Equal(t, tt.method+" /"+tt.path+" "+tt.value, tt.status, resp.StatusCode)
		contains(t, string(body), tt.want)
	}
}
