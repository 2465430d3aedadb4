package play

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// serve shows rec on a free port of the loopback address, until the process ends.
func serve(rec trace.Recording, lesson string) error {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("Open http://%s/ in a browser. Ctrl-C stops the server; start it again after you change the code.\n", l.Addr())
	return (&http.Server{Handler: handler(rec, lesson), ReadTimeout: time.Minute}).Serve(l)
}

func handler(first trace.Recording, lesson string) http.Handler {
	show := func(w http.ResponseWriter, rec trace.Recording) {
		page := trace.Page{Recording: rec, Lesson: lesson, Editable: true}
		_ = page.Write(w) // the browser has gone
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, first) })
	var oneChild sync.Mutex
	mux.HandleFunc("POST /run", func(w http.ResponseWriter, r *http.Request) {
		script, err := scenario.Read(r.Body)
		var rec trace.Recording
		if err == nil {
			oneChild.Lock()
			rec, err = inChild(r.Context(), script, os.Stderr)
			oneChild.Unlock()
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		show(w, rec)
	})

	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A site that points its own name at 127.0.0.1 is not cross-origin, as
		// far as the browser can tell. Its name gives it away.
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "this server answers only to 127.0.0.1 and localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}
