package main

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"github.com/flexion/flexion/internal/files"
	"github.com/flexion/flexion/pipeline/dataset"
	"github.com/flexion/flexion/pipeline/evidence"
)

// memory asks some networks each question once, and keeps the answers in a file.
type memory struct {
	networks evidence.Networks
	path     string

	Proposals map[string][]evidence.Candidate
	Scores    map[string]float64
}

func recall(networks evidence.Networks, path string) *memory {
	m := &memory{networks, path, map[string][]evidence.Candidate{}, map[string]float64{}}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		check(gob.NewDecoder(file).Decode(m))
	}
	return m
}

func (m *memory) save() {
	check(files.Write(m.path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(m) }))
}

func (m *memory) Propose(rows []dataset.Row) ([][]evidence.Candidate, error) {
	return remembered(m.Proposals, rows, m.networks.Propose), nil
}

func (m *memory) Score(rows []dataset.Row) ([]float64, error) {
	return remembered(m.Scores, rows, m.networks.Score), nil
}

func remembered[T any](known map[string]T, rows []dataset.Row, ask func([]dataset.Row) ([]T, error)) (answers []T) {
	key := func(r dataset.Row) string { return fmt.Sprintln(r.Lemma, r.SourceTags, r.Tags, r.Properties, r.Form) }
	var asked []dataset.Row
	for _, row := range rows {
		if _, found := known[key(row)]; !found {
			asked = append(asked, row)
		}
	}
	for i, answer := range must(ask(asked)) {
		known[key(asked[i])] = answer
	}
	for _, row := range rows {
		answers = append(answers, known[key(row)])
	}
	return answers
}
