package grants

// Withhold returns s without read on some real paths, and all that is below them.
func (s Set) Withhold(places []string) Set {
	if len(places) == 0 {
		return s
	}
	l := everything
	l.unrestricted, l.withheld = false, places
	return s.Intersect(Set{[]*layer{&l}})
}

// Withheld returns the paths that Withhold has taken out of s.
func (s Set) Withheld() (places []string) {
	for _, l := range s.stack() {
		places = append(places, l.withheld...)
	}
	return places
}
