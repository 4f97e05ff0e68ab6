package flexion_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/flexion/flexion"
)

// Train a small model on the built-in sample, load it, and inflect a word that it never saw.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "flexion")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	// For your own data, set Train, and Dev and Test if you have them, in place of Example.
	options := flexion.TrainOptions{Example: true, Out: dir}
	if options.Config, err = flexion.NewConfig("lattice", ""); err != nil {
		log.Fatal(err)
	}
	options.Config.Ensemble, options.Config.Epochs = 2, 15 // quicker than the default
	if _, err := flexion.Train(ctx, options); err != nil {
		log.Fatal(err)
	}

	model, err := flexion.Load(dir, "")
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	predictions, err := model.Predict(ctx, []flexion.Row{{Lemma: "bardan", Tags: "N;PL;LOC"}}, flexion.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictions[0].Candidates[0].Form)
	// Output: bardanlarda
}

// Inflect a word for each tag bundle that the model was trained on.
func ExampleModel_Bundles() {
	model, err := flexion.Load("testdata/format1/lattice.safetensors", "")
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	var rows []flexion.Row
	for _, tags := range model.Bundles() {
		rows = append(rows, flexion.Row{Lemma: "ada", Tags: tags})
	}
	predictions, err := model.Predict(context.Background(), rows, flexion.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range predictions {
		fmt.Println(rows[i].Tags, p.Candidates[0].Form)
	}
	// Output:
	// N;PL adalar
	// N;SG ada
}
