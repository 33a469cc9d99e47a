package collection

import (
	"slices"
	"sync"

	"example.com/hapax/sudoku/collection/internal/keyset"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// A merger joins the groups of a split that share an ambiguous puzzle, as when
// two records state different solutions for it, or only one states any. It is a
// union-find over the keys of just those groups.
type merger struct {
	parents map[keyset.Key]keyset.Key
	isEmpty bool // so no lock is needed

	mutex   sync.Mutex
	records map[keyset.Key][]int64 // by root
}

// link joins the groups that hold the equivalents of one ambiguous puzzle.
func (m *merger) link(groups *spill.Group[keyset.Key]) {
	var first *keyset.Key
	for key := range groups.Values {
		if first == nil {
			first = new(*key)
		} else if *key != *first {
			root := m.root(*first)
			m.isEmpty = false
			m.parents[m.root(*key)], m.parents[root] = root, root
		}
	}
}

func (m *merger) root(key keyset.Key) keyset.Key {
	parent, ok := m.parents[key]
	if !ok || parent == key {
		return key
	}
	m.parents[key] = m.root(parent)
	return m.parents[key]
}

// take keeps the records of a group that is joined to another, and reports whether it is one.
func (m *merger) take(group *spill.Group[int64]) bool {
	if m.isEmpty {
		return false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, joined := m.parents[*group.Key]; !joined {
		return false
	}
	root := m.root(*group.Key)
	for record := range group.Values {
		m.records[root] = append(m.records[root], *record)
	}
	return true
}

// put gives the records that were taken their memberships, and counts their groups.
func (m *merger) put(putter *spill.Putter[membership], groupsOfSize map[int64]int64) {
	for _, records := range m.records {
		joined := membership{slices.Min(records), int64(len(records))}
		groupsOfSize[joined.size]++
		for _, record := range records {
			putter.Put(record, joined)
		}
	}
}
