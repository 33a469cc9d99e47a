package contest

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// shareSlowly compares subtrees as text.
func shareSlowly(tree string, numbers map[string]int) string {
	if number, seen := numbers[tree]; seen {
		return strconv.Itoa(number)
	}
	numbers[tree] = len(numbers) + 1
	name, children, _ := strings.Cut(tree, "(")
	depth := 0
	for i, c := range children {
		if depth += map[rune]int{'(': 1, ')': -1}[c]; c == ',' && depth == 0 {
			return name + "(" + shareSlowly(children[:i], numbers) + "," + shareSlowly(children[i+1:len(children)-1], numbers) + ")"
		}
	}
	return name
}

func randomTree(random *rand.Rand, forks int) string {
	name := []string{"a", "aa", "zzzz"}[random.IntN(3)]
	if forks == 0 {
		return name
	}
	left := random.IntN(forks)
	return name + "(" + randomTree(random, left) + "," + randomTree(random, forks-1-left) + ")"
}

func FuzzSharingTrees(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for forks := range 50 {
		f.Add(randomTree(random, 7*forks))
	}
	for _, bad := range []string{"", "abcde", "f(a)", "f(a,b", "f(a,b,c)", "f(a,b))", "F", "a{", "a`", "a\xe1", "f(a,b)\x00"} {
		f.Add(bad)
	}
	var sharer treeSharer
	f.Fuzz(func(t *testing.T, tree string) {
		got, err := sharer.appendShared(nil, []byte(tree))
		if (err == nil) != isTree(tree) {
			t.Fatalf("%s: got %v", tree, err)
		}
		if err == nil && string(got) != shareSlowly(tree, map[string]int{}) {
			t.Fatalf("%s: got %s", tree, got)
		}
	})
}

func isTree(text string) bool {
	text = regexp.MustCompile(`[a-z]{1,4}`).ReplaceAllString(text, "f")
	for fork := "f(f,f)"; strings.Contains(text, fork); {
		text = strings.ReplaceAll(strings.ReplaceAll(text, fork+"(", "?"), fork, "f")
	}
	return text == "f"
}

func TestDeepTrees(t *testing.T) {
	const forks = 100_000
	var sharer treeSharer
	tree := strings.Repeat("f(", forks) + "a" + strings.Repeat(",a)", forks)
	if got, err := sharer.appendShared(nil, []byte(tree)); err != nil || !strings.HasSuffix(string(got), ","+strconv.Itoa(forks+1)+")") {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := sharer.appendShared(nil, []byte(strings.Repeat("f(", maxNodes/2+1))); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
