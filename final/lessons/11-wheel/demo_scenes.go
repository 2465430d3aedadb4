package main

import (
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

var step = play.Step{
	Title: "Lesson 11: a timing wheel",
	Versions: []play.Version{
		{Key: "ring", Name: "one ring", New: playRing, OnRequest: true},
		{Key: "real", Name: "a wheel with levels", New: playWheel},
	},
	Scenes: []trace.Scene{{
		Title: "Near and far",
		Intro: "Each level is a row of 64 buckets, and ▼ is the cursor. Where do timers of 20ms, 500ms and 30s go? " +
			"And one that is due within the cursor's own tick?",
		Script: `
			add A 20ms
			add B 500ms
			add C 30s
			add N 500us`,
		Takeaway: "The farther off a timer is, the wider its bucket. Only the timers of the cursor's tick are sorted.",
		Picture:  "levels",
		Drawn:    []string{"0ms add A", "0ms add B", "0ms add C"},
	}, {
		Title: "A cascade",
		Intro: "A and B are 900ms apart, yet share a bucket. How often is each of them moved before it runs?",
		Script: `
			add A 5s
			add B 5.9s
			run 5s`,
		Takeaway: "No timer runs from a bucket. When the cursor reaches one, its timers are filed again: on a lower level, or in the heap.",
		Picture:  "cascade",
		Drawn:    []string{"4.096s cascade", "4.992s cascade", "5s cascade"},
	}, {
		Title: "A timeout is put off",
		Intro: "T is a 30s timeout, and its client speaks after 20s. What does the refresh have to change?",
		Script: `
			add T 30s
			run 20s
			refresh T
			run 30s`,
		Takeaway: "A later deadline changes only the node. T moves when the cursor reaches its old bucket, however often it has been put off by then.",
		Picture:  "put-off",
		Drawn:    []string{"0ms add T", "20s refresh T", "28.672s cascade"},
	}, {
		Title: "A timer moves earlier",
		Intro: "The cursor will not reach T's bucket for more than 28s, and T is reset to 500ms.",
		Script: `
			add T 30s
			reset T 500ms
			run 500ms`,
		Takeaway: "No timer may be due before its bucket starts, so T cannot stay. It is filed again at once.",
	}, {
		Title: "One ring is not enough",
		Intro: "A lap of the ring takes 64ms, and A is due in 300ms. How often is the thread woken?",
		Script: `
			use ring real
			add A 300ms
			run 300ms`,
		Takeaway: "The ring looks at A once a lap, which for a 30s timeout is 469 times. The wheel looks at it at most once a level.",
	}},
}
