package main

import (
	"errors"
	"sync"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/step08-eventloop-api/echo"
	"example.com/timerlab/step08-eventloop-api/eventloop"
	"example.com/timerlab/step08-eventloop-api/kit/client"
)

// idleClients runs the echo server until it has dropped two ordinary Go clients.
func idleClients(idle time.Duration) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("An echo server that drops idle clients")
		l, err := eventloop.New()
		if err != nil {
			return err
		}
		server, err := echo.Listen(l, idle)
		if err != nil {
			return errors.Join(err, l.Close())
		}
		var silent, chatty client.Visit
		var clients sync.WaitGroup
		clients.Go(func() { silent = client.Call(server.Addr().String(), 0, 0) })
		clients.Go(func() { chatty = client.Call(server.Addr().String(), 5, idle/2) })
		go func() {
			clients.Wait()
			l.Quit()
		}()
		err = errors.Join(l.Loop(), server.Close(), l.Close())
		clients.Wait()

		p.Linef("The limit is %v of silence. The chatty client sends 5 messages, %v apart.", idle, idle/2)
		p.Linef("silent client: dropped after %s", demo.About(silent.Stay))
		p.Linef("chatty client: ~%d echoes, dropped after %s", chatty.Echoes, demo.About(chatty.Stay))
		return errors.Join(err, silent.Err, chatty.Err)
	}
}
