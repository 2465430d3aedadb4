package eventloop_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
)

func Example() {
	loop, err := eventloop.New()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = loop.Close() }()

	left := 3 // Only callbacks touch it, so it needs no lock.
	loop.RunEvery(200*time.Microsecond, func() {
		fmt.Println(left)
		left--
		if left == 0 {
			loop.Quit()
		}
	})
	fmt.Println("Run returned", loop.Run(context.Background()))
	// Output:
	// 3
	// 2
	// 1
	// Run returned <nil>
}

// Work that blocks goes on a goroutine of its own, which hands the result back.
func ExampleLoop_Post() {
	loop, err := eventloop.New()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = loop.Close() }()

	timeout := loop.RunAfter(time.Minute, func() { fmt.Println("timed out") })
	go func() {
		answer := 6 * 7
		err := loop.Post(func() {
			fmt.Println(answer, "in time:", loop.Cancel(timeout), "on the loop:", loop.InLoop())
			loop.Quit()
		})
		if err != nil { // The loop is closed, or far behind.
			log.Print(err)
		}
	}()
	if err := loop.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: 42 in time: true on the loop: true
}

// A timer writes to a pipe, and the same loop reads from it.
func ExampleLoop_Watch() {
	loop, err := eventloop.New()
	if err != nil {
		log.Fatal(err)
	}
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_NONBLOCK|unix.O_CLOEXEC); err != nil {
		log.Fatal(err)
	}
	defer func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) }()
	defer func() { _ = loop.Close() }() // This ends the watch, before the pipe closes.

	_, err = loop.Watch(ends[0], eventloop.Readable, func(events eventloop.Events) {
		buf := make([]byte, 64)
		n, err := unix.Read(ends[0], buf)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v: %s\n", events, buf[:n])
		loop.Quit()
	})
	if err != nil {
		log.Fatal(err)
	}
	loop.RunAfter(time.Millisecond, func() {
		if _, err := unix.Write(ends[1], []byte("ping")); err != nil {
			log.Fatal(err)
		}
	})
	if err := loop.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: Readable: ping
}

// A pacer gives up a core to send each packet within microseconds of its time.
func ExampleWithSpin() {
	loop, err := eventloop.New(eventloop.WithSpin(100 * time.Microsecond))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = loop.Close() }()

	const packets = 50
	sent := 0
	loop.RunTicks(200*time.Microsecond, func(missed int) (again bool) {
		sent = min(sent+1+missed, packets) // Make up for the ticks that a stall cost.
		if sent == packets {
			loop.Quit()
		}
		return sent < packets
	})
	if err := loop.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println("sent", sent)
	// Output: sent 50
}
