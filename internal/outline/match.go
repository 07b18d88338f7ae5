package outline

// maxTable bounds the work of lining up two versions of one declaration.
const maxTable = 1 << 24

// matchLine returns the line of now that is line of was, counting from 0, or -1.
// A line that has itself been edited is found by its place between two that have not.
func matchLine(was, now []byte, line int) int {
	n, m := len(was)/lineSize, len(now)/lineSize
	same := func(i, j int) bool { return [lineSize]byte(was[i*lineSize:]) == [lineSize]byte(now[j*lineSize:]) }
	head := 0
	for ; head < min(n, m) && same(head, head); head++ {
	}
	if line < head {
		return line
	}
	for ; n > head && m > head && same(n-1, m-1); n, m = n-1, m-1 {
		if line == n-1 {
			return m - 1
		}
	}
	rows, columns := n-head+1, m-head+1
	if rows*columns > maxTable {
		return -1
	}
	// common is the length of the longest common subsequence from two lines on.
	table := make([]int32, rows*columns)
	common := func(i, j int) *int32 { return &table[(i-head)*columns+j-head] }
	for i := n - 1; i >= head; i-- {
		for j := m - 1; j >= head; j-- {
			if *common(i, j) = max(*common(i+1, j), *common(i, j+1)); same(i, j) {
				*common(i, j) = *common(i+1, j+1) + 1
			}
		}
	}
	gapWas, gapNow := head, head // where the run of unmatched lines began
	i, j := head, head
	for i < n && j < m && (!same(i, j) || i <= line) {
		switch {
		case same(i, j) && i == line:
			return j
		case same(i, j):
			i, j = i+1, j+1
			gapWas, gapNow = i, j
		case *common(i+1, j) >= *common(i, j+1):
			i++
		default:
			j++
		}
	}
	if i == n {
		j = m
	}
	if at := gapNow + line - gapWas; at < j {
		return at
	}
	return -1
}
