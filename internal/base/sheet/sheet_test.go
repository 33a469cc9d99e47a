package sheet

import "testing"

func TestDefuse(t *testing.T) {
	for _, same := range []string{"", "red", "-2", "+1.5e-3", "a=b"} {
		if got := Defuse(same); got != same {
			t.Errorf("Defuse(%q) = %q", same, got)
		}
	}
	for _, formula := range []string{"=1", "-O2", "-1-1", "+inf", "@a", "\t=1"} {
		if got := Defuse(formula); got != Guard+formula {
			t.Errorf("Defuse(%q) = %q", formula, got)
		}
	}
}
