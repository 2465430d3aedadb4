package main

import (
	"log"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/.kit/listen"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestACrowdIsEchoedAndDropped(t *testing.T) {
	var out strings.Builder
	check.OK(t, listen.Serve(openServer, log.New(&out, "", 0), "", time.Second, 20))
	check.Equal(t, "the report counts 60 echoes", true, strings.Contains(out.String(), "All 60 echoes were right"))
}
