package format

import "slices"

// matching pairs off the vertices of a graph, by Edmonds's blossom algorithm.
type matching struct {
	allowed func(a, b int) bool
	mate    []int
	// parent and base belong to one search. They have the vertex that each vertex was reached from, and
	// the base of each vertex's blossom.
	parent, base []int
}

func newMatching(n int, allowed func(a, b int) bool) *matching {
	return &matching{allowed: allowed, mate: slices.Repeat([]int{nobody}, n)}
}

// pairIfFree pairs two vertices if both are free and may meet.
func (m *matching) pairIfFree(a, b int) {
	if m.mate[a] == nobody && m.mate[b] == nobody && m.allowed(a, b) {
		m.mate[a], m.mate[b] = b, a
	}
}

// complete changes partners until no more vertices can be paired. A paired vertex stays paired, and later
// vertices are the first to get other partners.
func (m *matching) complete() {
	for root := len(m.mate) - 1; root >= 0; root-- {
		if m.mate[root] != nobody {
			continue
		}
		for v := m.search(root); v != nobody; {
			from := m.parent[v]
			v, m.mate[from], m.mate[v] = m.mate[from], v, from
		}
	}
}

// search returns the free end of a path from root that alternates between unpaired and paired edges, or
// nobody.
func (m *matching) search(root int) int {
	n := len(m.mate)
	m.parent, m.base = slices.Repeat([]int{nobody}, n), indexes(n)
	queue, queued := []int{root}, make([]bool, n)
	queued[root] = true
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for to := n - 1; to >= 0; to-- {
			switch {
			case m.base[v] == m.base[to] || m.mate[v] == to || !m.allowed(v, to):
			case to == root || m.mate[to] != nobody && m.parent[m.mate[to]] != nobody:
				for _, u := range m.contract(v, to) {
					if !queued[u] {
						queue, queued[u] = append(queue, u), true
					}
				}
			case m.parent[to] == nobody:
				m.parent[to] = v
				if m.mate[to] == nobody {
					return to
				}
				queue, queued[m.mate[to]] = append(queue, m.mate[to]), true
			}
		}
	}
	return nobody
}

// contract makes one vertex of the odd cycle that the edge a-b closes, and lists its members.
func (m *matching) contract(a, b int) (members []int) {
	aboveA := make([]bool, len(m.mate))
	for v := m.base[a]; ; v = m.base[m.parent[m.mate[v]]] {
		aboveA[v] = true
		if m.mate[v] == nobody {
			break
		}
	}
	top := m.base[b]
	for !aboveA[top] {
		top = m.base[m.parent[m.mate[top]]]
	}
	inside := make([]bool, len(m.mate))
	for _, ends := range [][2]int{{a, b}, {b, a}} {
		for v, child := ends[0], ends[1]; m.base[v] != top; v, child = m.parent[m.mate[v]], m.mate[v] {
			inside[m.base[v]], inside[m.base[m.mate[v]]], m.parent[v] = true, true, child
		}
	}
	for v, base := range m.base {
		if inside[base] {
			m.base[v], members = top, append(members, v)
		}
	}
	return members
}
