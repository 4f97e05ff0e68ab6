package nn

import "github.com/flexion/flexion/torch"

// Sight is an array from inside a network.
type Sight struct {
	Name string
	// Axes name its dimensions. Positions are those that [Network.Reads] lists.
	Axes    []string
	Shape   []int
	Values  []float32
	PerStep bool // The stepper shows one at each step.
}

// The axes.
const (
	PositionAxis = "position"
	QueryAxis    = "query" // the positions again, as they attend to the others
	UnitAxis     = "unit"
	HeadAxis     = "head"
	PassAxis     = "pass"
)

// Token is something that an encoder reads: a symbol, or else a tag.
type Token struct {
	Number int
	IsTag  bool
}

// positionsOf gives each of some symbols a position of its own.
func positionsOf(symbols ...int) (positions [][]Token) {
	for _, symbol := range symbols {
		positions = append(positions, []Token{{Number: symbol}})
	}
	return positions
}

// showStates shows the encoder's states, whose last dimension is their units.
func (c *Context) showStates(states *torch.Tensor) {
	if c.Watch == nil {
		return
	}
	values, units := c.Values(c.Contiguous(states)), states.Shape()[len(states.Shape())-1]
	c.Watch(Sight{Name: "encoder_states", Axes: []string{PositionAxis, UnitAxis}, Shape: []int{len(values) / units, units}, Values: values})
}

// showAttention shows the weights [heads, queries, positions]. With one query, they are those of a step.
func (c *Context) showAttention(name string, weights *torch.Tensor) {
	if c.Watch == nil || name == "" {
		return
	}
	shape := weights.Shape()
	sight := Sight{Name: name, Axes: []string{HeadAxis, QueryAxis, PositionAxis}, Shape: shape, Values: c.Values(weights)}
	if shape[1] == 1 {
		sight = Sight{name, []string{HeadAxis, PositionAxis}, []int{shape[0], shape[2]}, sight.Values, true}
	}
	c.Watch(sight)
}

// showPlace shows the chance that an editor is at each position of each pass as it takes a step.
func (c *Context) showPlace(chances []float32, passes int) {
	c.Watch(Sight{"edit_path", []string{PassAxis, PositionAxis}, []int{passes, len(chances) / passes}, chances, true})
}
