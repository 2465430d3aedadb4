// Final is a tour of the library: timers, a socket and another goroutine on one
// loop, and then how late timers fire. README.md says how to use the library.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

const needsLinux = "The event loop and its socket need Linux: use WSL 2 on Windows, or a Linux container or virtual machine on macOS."

func main() {
	log.SetFlags(0)
	if err := tour(os.Stdout, 50*time.Millisecond, 500*time.Millisecond); err != nil {
		log.Fatal("final: ", err)
	}
}

// tour plays the story with a tick every beat, and then measures each kind of
// timer for the length of window.
func tour(w io.Writer, beat, window time.Duration) error {
	title, contenders := "Timers, a socket and another goroutine, on one loop", onLinux
	events, err := storyOnLoop(beat)
	if errors.Is(err, errors.ErrUnsupported) {
		if _, err := fmt.Fprint(w, needsLinux, "\n\n"); err != nil {
			return err
		}
		title, contenders = "Timers and another goroutine, on a Manager", elsewhere
		events, err = storyOnManager(beat)
	}
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "== %s ==\n%s\n== Lateness of chained %v timers ==\n", title, events, delay); err != nil {
		return err
	}
	table, err := compare(contenders, window)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, table)
	return err
}
