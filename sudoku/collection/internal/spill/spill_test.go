package spill

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/sudoku/collection/internal/keyset"
)

var memories = []int64{1 << 10, 32 << 10, 1 << 30}

func TestGroupsMatchAMap(t *testing.T) {
	for _, memory := range memories {
		store := NewStore(t.Context(), t.TempDir(), memory)
		defer store.Close()
		groups, want := NewGroups[int](store), map[keyset.Key][]int{}
		random := rand.New(rand.NewPCG(1, 1))
		for value := range 20_000 {
			n := random.IntN(1 << random.IntN(16)) // a few large groups, and many small
			key := keyset.Key{3: byte(n), 40: byte(n >> 8)}
			groups.Add(&key, value)
			want[key] = append(want[key], value)
		}
		got := map[keyset.Key][]int{}
		err := groups.Drain(func(g *Group[int]) {
			for value := range g.Values {
				got[*g.Key] = append(got[*g.Key], *value)
			}
			if int(g.Len) != len(want[*g.Key]) {
				t.Errorf("a group of %d has Len %d", len(want[*g.Key]), g.Len)
			}
		})
		if err != nil || !maps.EqualFunc(got, want, slices.Equal) || (store.Spilled() > 0) != (memory < 1<<30) {
			t.Errorf("in %d bytes: %d groups of %d, %d bytes spilled, %v", memory, len(got), len(want), store.Spilled(), err)
		}
	}
}

func TestScatterKeepsTheBestInOrder(t *testing.T) {
	const length = 10_000
	for _, memory := range memories {
		store := NewStore(t.Context(), t.TempDir(), memory)
		defer store.Close()
		scatter, want, got := NewScatter[int](store, length), make([]int, length), make([]int, length)
		random := rand.New(rand.NewPCG(2, 2))
		putters := []*Putter[int]{scatter.Putter(), scatter.Putter()}
		for i := range length {
			index, value := random.IntN(length), 1+random.IntN(100)
			putters[i%2].Put(int64(index), value)
			want[index] = max(want[index], value)
		}
		last := int64(-1)
		err := scatter.Drain(func(a, b *int) bool { return *a > *b }, func(index int64, value *int) error {
			if index <= last {
				t.Fatalf("index %d after %d", index, last)
			}
			got[index], last = *value, index
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("in %d bytes: wrong values, or %v", memory, err)
		}
	}
}

func TestFullDiskIsAnError(t *testing.T) {
	link := filepath.Join(t.TempDir(), "full") // for the store to remove
	os.Symlink("/dev/full", link)
	full, err := os.OpenFile(link, os.O_RDWR, 0)
	if err != nil {
		t.Skip("no /dev/full")
	}
	store := NewStore(t.Context(), "folder", 1<<10)
	defer store.Close()
	store.file = full
	groups := NewGroups[int](store)
	for value := range 1000 {
		groups.Add(&keyset.Key{}, value)
	}
	err = groups.Drain(func(*Group[int]) { t.Error("visited a group that was not all stored") })
	if err == nil || !strings.Contains(err.Error(), "cannot spill to folder: no space left") {
		t.Errorf("got %v", err)
	}
}
