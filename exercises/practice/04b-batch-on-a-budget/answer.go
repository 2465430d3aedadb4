package budget

// HandleRead serves a ringing alarm: it runs one batch.
func (q *Queue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	for range q.budget {
		t := q.waiting.first()
		if t == nil || t.Expiration() > q.clock.Now() {
			break
		}
		t.Run()
		q.waiting.dropFirst()
		if t.Repeat() {
			t.Restart(q.clock.Now())
			q.waiting.insert(t)
		}
	}
	if next := q.waiting.first(); next != nil && next.Expiration() > q.clock.Now() {
		return q.alarm.Reset(next.Expiration())
	}
	return nil
}
