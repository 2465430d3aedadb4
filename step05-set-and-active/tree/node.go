package tree

// The rest of this file arrives finished.

// A node has all smaller values on its left and all larger ones on its right.
type node[T any] struct {
	value       T
	left, right *node[T]
	height      int // 1 for a node with no children
}

// height returns n's stored height, or 0 for nil.
func height[T any](n *node[T]) int {
	if n == nil {
		return 0
	}
	return n.height
}

// measure recomputes n's height from its children's.
func measure[T any](n *node[T]) {
	n.height = 1 + max(height(n.left), height(n.right))
}

// leftmost returns the node with the smallest value under n, which is not nil.
func leftmost[T any](n *node[T]) *node[T] {
	for n.left != nil {
		n = n.left
	}
	return n
}

// walk yields the values under n in order, and reports false as soon as yield
// does.
func walk[T any](n *node[T], yield func(T) bool) bool {
	return n == nil || walk(n.left, yield) && yield(n.value) && walk(n.right, yield)
}

// rebalance measures n and, if one side is two taller than the other, rotates
// that side up. It returns the subtree's new root. If n.left is the tall one,
// that takes rotateRight(n). But if n.left.right is taller than n.left.left, it
// takes rotateLeft(n.left) first, or the excess would only change sides. A tall
// n.right is the mirror image.
func rebalance[T any](n *node[T]) *node[T] {
	measure(n)
	switch height(n.left) - height(n.right) {
	case 2:
		if height(n.left.right) > height(n.left.left) {
			n.left = rotateLeft(n.left)
		}
		return rotateRight(n)
	case -2:
		if height(n.right.left) > height(n.right.right) {
			n.right = rotateRight(n.right)
		}
		return rotateLeft(n)
	}
	return n
}

// rotateRight lifts n's left child above n, measures both, and returns the
// child. The order of the values does not change.
//
//	    n          top
//	   / \         / \
//	 top  c  =>   a   n
//	 / \             / \
//	a   b           b   c
func rotateRight[T any](n *node[T]) *node[T] {
	top := n.left
	n.left, top.right = top.right, n
	measure(n)
	measure(top)
	return top
}

// rotateLeft is the mirror image of rotateRight.
func rotateLeft[T any](n *node[T]) *node[T] {
	top := n.right
	n.right, top.left = top.left, n
	measure(n)
	measure(top)
	return top
}
