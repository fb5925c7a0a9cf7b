package ceilings

import (
	"encoding"
	"fmt"
	"testing"
)

type limit interface {
	encoding.TextUnmarshaler
	fmt.Stringer
}

func TestLimitsReadAndPrint(t *testing.T) {
	for _, c := range []struct {
		limit limit
		good  map[string]string
		bad   []string
	}{
		{
			new(Size),
			map[string]string{"67108864": "64MiB", "8MB": "8MiB", "100M": "100MiB", "1.5 GiB": "1536MiB", "1000b": "1000", "none": "none"},
			[]string{"", "0", "-1", "MiB", "12XB", "inf", "1e30"},
		},
		{new(Count), map[string]string{"100M": "100M", "1e6": "1M", "1500": "1500", "none": "none"}, []string{"0", "1MiB", "many"}},
		{
			new(Duration),
			map[string]string{"30s": "30s", "300": "5m", "0.25": "250ms", "1h": "1h", "90s": "1m30s", "none": "none"},
			[]string{"", "0", "-1s", "soon", "inf"},
		},
	} {
		for text, want := range c.good {
			if err := c.limit.UnmarshalText([]byte(text)); err != nil || c.limit.String() != want {
				t.Errorf("%T %q: got %s, %v; want %s", c.limit, text, c.limit, err, want)
			}
		}
		for _, text := range c.bad {
			if c.limit.UnmarshalText([]byte(text)) == nil {
				t.Errorf("%T accepts %q", c.limit, text)
			}
		}
	}
}

func TestLowerTakesNoneAsHighest(t *testing.T) {
	got := Limits{Memory: MiB, Instructions: 9}.Lower(Limits{Instructions: 5, Timeout: 3})
	if want := (Limits{Memory: MiB, Instructions: 5, Timeout: 3}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
