package cache

import "slices"

// Release gives up a copy. If its files are unchanged, it is kept for the next Checkout of them, since copying takes
// far longer than checking. The oldest spare copies are removed once they all take more than half the cache's bound.
func (cp *Copy) Release() {
	c := cp.cache
	if cp.size > c.maxBytes/2 || !cp.Reset() {
		cp.Remove()
		return
	}
	c.mu.Lock()
	delete(c.users, cp)
	c.spares = append(c.spares, cp)
	c.mu.Unlock()
	c.shrinkSpares(c.maxBytes / 2)
}

// RemoveSpares frees the room of the copies that are not in use.
func (c *Cache) RemoveSpares() { c.shrinkSpares(0) }

func (c *Cache) shrinkSpares(maxBytes int64) {
	var unwanted []*Copy
	c.mu.Lock()
	for i, cp := range slices.Backward(c.spares) {
		maxBytes -= cp.size
		if maxBytes < 0 {
			unwanted, c.spares = c.spares[:i+1], slices.Clone(c.spares[i+1:])
			break
		}
	}
	c.mu.Unlock()
	for _, cp := range unwanted {
		cp.Remove()
	}
}

// takeSpare returns an unchanged spare copy of a bundle or a build, or nil.
func (c *Cache) takeSpare(name string) *Copy {
	var cp *Copy
	c.mu.Lock()
	if i := slices.IndexFunc(c.spares, func(spare *Copy) bool { return spare.name == name }); i >= 0 {
		cp = c.spares[i]
		c.spares = slices.Delete(c.spares, i, i+1)
	}
	c.mu.Unlock()
	if cp != nil && !cp.Reset() {
		cp.Remove()
		return nil
	}
	return cp
}
