// Retry makes requests over a UDP link that loses packets. It resends each with
// exponential backoff, until it is answered or its deadline passes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const maxRequests = 10_000

func main() {
	log.SetFlags(0)
	n := flag.Int("n", 10, "how many requests to make")
	loss := flag.Float64("loss", 0.7, "the `share` of packets that is lost, from 0 to 1")
	deadline := flag.Duration("deadline", time.Second, "give up on a request after this long")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("retry: unexpected argument %q; -h lists the flags", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	err := run(ctx, *n, *loss, *deadline, func(o outcome) {
		result := "answered"
		if o.err != nil {
			result = o.err.Error()
		}
		fmt.Printf("request %2d, attempt %d, %4d ms: %s\n", o.id, o.attempts, o.took.Milliseconds(), result)
	})
	if err != nil {
		log.Fatal("retry: ", err)
	}
}

// run makes n requests at once, and reports each as it ends. If ctx is done
// first, those in flight end with errClosed.
func run(ctx context.Context, n int, loss float64, deadline time.Duration, report func(outcome)) error {
	if valid := 1 <= n && n <= maxRequests && 0 <= loss && loss <= 1 && deadline > 0; !valid {
		return fmt.Errorf("-n must be 1 to %d, -loss 0 to 1, and -deadline positive", maxRequests)
	}
	link, err := newLink(loss)
	if err != nil {
		return err
	}
	c := newClient(policy{
		deadline:  deadline,
		firstWait: 50 * time.Millisecond,
		maxWait:   400 * time.Millisecond,
		jitter:    func(d time.Duration) time.Duration { return d/2 + rand.N(d/2) },
	}, link.send)

	// Whichever of these ends first stops the rest.
	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(ctx, c.close)
	var workers sync.WaitGroup
	var sendErr, receiveErr error
	workers.Go(func() {
		defer stop()
		sendErr = link.transmit(ctx)
	})
	workers.Go(func() {
		defer stop()
		receiveErr = link.receive(c.reply)
	})

	outcomes := make(chan outcome, n) // Room for all, so that no callback blocks.
	for range n {
		c.do(func(o outcome) { outcomes <- o })
	}
	fmt.Printf("%d requests, each with %v to live, over a link that loses %.0f%%\n", n, deadline, 100*loss)
	for range n {
		report(<-outcomes)
	}
	stop()
	workers.Wait()
	return errors.Join(sendErr, receiveErr)
}
