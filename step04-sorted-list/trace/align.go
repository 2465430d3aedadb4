package trace

// A side is a run in its place in a scene.
type side struct {
	run  *Run
	Role string // "broken", "fixed", or empty for a good run that stands alone
}

// Heading is the run's name, after its role if it has one.
func (s side) Heading() string {
	if s.Role == "" {
		return s.run.name
	}
	return s.Role + ": " + s.run.name
}

// sides returns the scene's runs, the broken one first.
func (s Scene) sides() []side {
	var sides []side
	role := ""
	if s.Broken != nil {
		sides = append(sides, side{s.Broken, "broken"})
		role = "fixed"
	}
	if s.Run != nil {
		sides = append(sides, side{s.Run, role})
	}
	return sides
}
