package budget

import "example.com/timerlab/step02-timer/timer"

// HandleRead serves a ringing alarm: it runs one batch.
func (q *Queue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	now := q.clock.Now()
	var batch []*timer.Timer
	for range q.budget {
		t := q.waiting.first()
		if t == nil || t.Expiration() > now {
			break
		}
		q.waiting.dropFirst()
		batch = append(batch, t)
	}
	for _, t := range batch {
		t.Run()
		if t.Repeat() {
			t.Restart(now)
			q.waiting.insert(t)
		}
	}
	if next := q.waiting.first(); next != nil {
		return q.alarm.Reset(next.Expiration())
	}
	return nil
}
