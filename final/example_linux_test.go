package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/timerlab/final/eventloop"
)

func Example_loop() {
	loop, err := eventloop.New()
	if err != nil {
		log.Fatal(err) // Off Linux, it wraps errors.ErrUnsupported.
	}
	defer func() { _ = loop.Close() }()

	sent := 0 // Only callbacks change it, so it needs no lock.
	loop.RunEvery(200*time.Microsecond, func() {
		if sent++; sent == 50 {
			loop.Quit()
		}
	})
	err = loop.Run(context.Background())
	fmt.Println(sent, err)
	// Output: 50 <nil>
}
