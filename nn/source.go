package nn

import (
	"math"
	"slices"

	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// sourceEmbedding embeds a source's symbols. If they are phonemes, each one's vector is what it
// gathers by attending over its features (Guriel et al. 2023); other rows bypass that.
type sourceEmbedding struct {
	embedding
	bundles  [][]int
	features embedding
	q, kv    linear
	attend   attention
}

// slowRate is the highest peak rate for the features and the attention over them. At the transducer's
// rate, attention settles on the features that matter first, and a and æ get one vector before
// vowel harmony is learnt.
const slowRate = 0.0003

// newSourceEmbedding has a row for each symbol, and then extra rows.
func newSourceEmbedding(ps *Params, path string, v vocab.Inventory, extra, width int, deviation float64) sourceEmbedding {
	e := sourceEmbedding{embedding: newEmbedding(ps, path, v.Symbols+extra, width, deviation), bundles: v.Bundles}
	e.table.blocks = []int{v.Symbols, extra}
	if e.bundles != nil {
		// Each map keeps its input's scale, so that the vectors start about as long as the others.
		// The queries start at zero, so that all features count alike.
		init := uniform(math.Sqrt(3 / float64(width)))
		ps.slow[0] = ps.size
		e.features = newEmbedding(ps, path+".features", v.Features, width, deviation)
		e.q = newLinear(ps, path+".q", width, width, constant(0))
		e.kv = newLinear(ps, path+".kv", width, 2*width, init)
		e.attend = attention{out: newLinear(ps, path+".out", width, width, init), heads: 2, width: width}
		ps.slow[1] = ps.size
	}
	return e
}

// vectors returns the whole table in fp32. A phoneme's vector does not depend on its word, so the
// attention runs once for each phoneme, not once for each position.
func (e sourceEmbedding) vectors(c *Context) *torch.Tensor {
	table, n := c.weight(e.table), len(e.bundles)
	if n == 0 {
		return table
	}
	query := e.q.forward(c, c.toWorking(c.Narrow(table, 0, vocab.Specials, n)))
	features := e.kv.forward(c, c.toWorking(e.features.forward(c, c.Ints(slices.Concat(e.bundles...), -1))))
	kv := e.attend.split(c, features, n)
	phonemes := e.attend.forward(c, e.attend.split(c, query, n)[0], kv[0], kv[1], c.Zeros(query.DType(), 1, 1, 1))
	return replaceRows(c, table, vocab.Specials, c.To(phonemes, torch.Float32))
}

func (e sourceEmbedding) forward(c *Context, ids *torch.Tensor) *torch.Tensor {
	return c.Embedding(e.vectors(c), ids)
}

// withTags returns a table whose extra rows are those of the tags, and then those rows.
func (e sourceEmbedding) withTags(c *Context, symbols int) (whole, tags *torch.Tensor) {
	whole = e.vectors(c)
	return whole, c.Narrow(whole, 0, symbols, whole.Shape()[0]-symbols)
}

func replaceRows(c *Context, table *torch.Tensor, start int, rows *torch.Tensor) *torch.Tensor {
	end := start + rows.Shape()[0]
	return c.Cat(0, c.Narrow(table, 0, 0, start), rows, c.Narrow(table, 0, end, table.Shape()[0]-end))
}
