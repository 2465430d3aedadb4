module example.com/timerlab/ci/browser

go 1.27.0

require github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect

require (
	example.com/timerlab v0.0.0
	github.com/chromedp/cdproto v0.162.8
	github.com/chromedp/chromedp v0.25.0
	github.com/google/go-cmp v0.7.0
)

replace example.com/timerlab => ../..
