package edits

// Band marks the cells of a source × target grid that some likely path crosses: one that makes
// fewer than width copies less than the path with the most. The result is laid out [j, i], with
// len(source)+1 cells for each j.
func Band(source, target []int, width int) []bool {
	down := len(source) + 1
	before := make([]int32, down*(len(target)+1)) // the most copies on the way to a cell
	after := make([]int32, len(before))           // the most from there on
	for j, written := range target {
		for i, read := range source {
			at := (j+1)*down + i + 1
			before[at] = max(before[at-1], before[at-down])
			if read == written {
				before[at] = before[at-down-1] + 1
			}
		}
	}
	for j := len(target) - 1; j >= 0; j-- {
		for i := len(source) - 1; i >= 0; i-- {
			at := j*down + i
			after[at] = max(after[at+1], after[at+down])
			if source[i] == target[j] {
				after[at] = after[at+down+1] + 1
			}
		}
	}
	inside := make([]bool, len(before))
	for at := range inside {
		inside[at] = int(after[0]-before[at]-after[at]) < width
	}
	return inside
}
