// Package tree is a sorted set, which Go's standard library lacks. It is an AVL
// tree: a binary search tree in which the two sides of every node differ in
// height by at most one, so that Insert, Delete and Min take O(log N) steps.
package tree

import "iter"

// A Set holds values in order, with no two equal. A value must not change its
// place in the order while it is in the set.
type Set[T any] struct {
	compare func(a, b T) int
	root    *node[T]
	size    int
}

// New returns an empty set. compare(a, b) is negative if a comes first, positive
// if b does, and zero if the set is to treat them as the same value.
func New[T any](compare func(a, b T) int) *Set[T] {
	return &Set[T]{compare: compare}
}

// Insert adds v and reports true, unless an equal value is there already.
func (s *Set[T]) Insert(v T) bool {
	before := s.size
	s.root = s.insert(s.root, v)
	return s.size > before
}

// insert adds v under n, counting it in s.size if it is new, and returns the
// root of that subtree after rebalancing.
func (s *Set[T]) insert(n *node[T], v T) *node[T] {
	if n == nil {
		s.size++
		return &node[T]{value: v, height: 1}
	}
	switch c := s.compare(v, n.value); {
	case c < 0:
		n.left = s.insert(n.left, v)
	case c > 0:
		n.right = s.insert(n.right, v)
	}
	return rebalance(n)
}

// Delete removes the value equal to v, and reports whether there was one.
func (s *Set[T]) Delete(v T) bool {
	before := s.size
	s.root = s.delete(s.root, v)
	return s.size < before
}

// delete removes v from under n, and from the count in s.size, and returns the
// root of that subtree after rebalancing. A node with two children stays: it
// takes the next larger value, and that value's node goes instead.
func (s *Set[T]) delete(n *node[T], v T) *node[T] {
	if n == nil {
		return nil
	}
	switch c := s.compare(v, n.value); {
	case c < 0:
		n.left = s.delete(n.left, v)
	case c > 0:
		n.right = s.delete(n.right, v)
	case n.left == nil:
		s.size--
		return n.right
	case n.right == nil:
		s.size--
		return n.left
	default:
		n.value = leftmost(n.right).value
		n.right = s.delete(n.right, n.value)
	}
	return rebalance(n)
}

// Min returns the first value, or false if the set is empty.
func (s *Set[T]) Min() (v T, ok bool) {
	if s.root == nil {
		return v, false
	}
	return leftmost(s.root).value, true
}

// TakeBefore removes every value that comes strictly before sentry, and returns
// them in order. The sentry itself need not be in the set.
func (s *Set[T]) TakeBefore(sentry T) []T {
	var taken []T
	for {
		v, ok := s.Min()
		if !ok || s.compare(v, sentry) >= 0 {
			return taken
		}
		s.Delete(v)
		taken = append(taken, v)
	}
}

// The rest of this file arrives finished.

// Len returns the number of values.
func (s *Set[T]) Len() int { return s.size }

// Height returns the number of nodes on the longest path from the root.
func (s *Set[T]) Height() int { return height(s.root) }

// All yields the values in order. The set must not change meanwhile.
func (s *Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) { walk(s.root, yield) }
}
