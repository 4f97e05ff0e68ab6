import collections
import math
import multiprocessing
import os
import random
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import flexion

SMALL = {"width": 16, "hidden": 32, "ensemble": 1, "epochs": 15, "dropout": 0, "invent": 0}


def toy(seed, count):
    rng = random.Random(seed)
    lemmas = ["".join(rng.choices("aklmé", k=rng.randint(3, 6))) for _ in range(count)]
    return [(lemma, tags, lemma + end) for lemma in lemmas for tags, end in (("V;PST", "ta"), ("V;PRS", '/"s,'))]


class TestFlexion(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        work = tempfile.TemporaryDirectory()
        cls.addClassCleanup(work.cleanup)
        cls.out = Path(work.name, "run")
        cls.dev = toy(2, 10)
        cls.model = flexion.train(toy(1, 60), cls.out, dev=cls.dev, **SMALL)
        cls.addClassCleanup(cls.model.close)

    def test_predictions_are_those_of_the_command_line(self):
        queries = "".join(f"{lemma}\t{tags}\n" for lemma, tags, _ in self.dev)
        command = [os.environ["FLEXION_BINARY"], "predict", "--model", self.out]
        lines = subprocess.run(command, input=queries, capture_output=True, encoding="utf-8").stdout.splitlines()
        self.assertEqual(self.model.predict(self.dev), [line.split("\t")[2] for line in lines])
        self.assertEqual(self.model.paradigm("kala"), {"V;PST": "kalata", "V;PRS": 'kala/"s,'})

    def test_more_rows_than_a_request_takes(self):
        self.assertEqual(self.model.predict([("kala", "V;PST")] * 10_001), ["kalata"] * 10_001)

    def test_scores_are_those_of_the_best_forms(self):
        [[best, *_]] = self.model.nbest([("kala", "V;PST")], 3)
        scores = self.model.score([("kala", "V;PST", best.form), flexion.Row("kala", "V;PST", "ж")])
        self.assertAlmostEqual(math.exp(scores[0]), best.probability, places=4)
        self.assertEqual(scores[1], -math.inf)

    def test_evaluate(self):
        scores = flexion.evaluate(self.dev, self.model.predict(self.dev), train=self.dev[:2])
        self.assertEqual(scores["accuracy"], self.model.result["dev"]["accuracy"])
        self.assertEqual(scores["breakdown"]["both"]["rows"], 2)
        self.assertEqual(flexion.evaluate([("a", "V", "É"), ("b", "V", "c")], ["é", "d"], normalize="lower")["accuracy"], 50)

    def test_failures_have_the_binarys_words(self):
        with self.assertRaisesRegex(flexion.FlexionError, "rows:2: the lemma is empty"):
            self.model.predict([("kala", "V;PST"), ("", "V;PST")])
        with self.assertWarnsRegex(UserWarning, "FUT"):
            self.model.predict([("kala", "V;FUT")])
        with self.assertRaisesRegex(flexion.FlexionError, "holds a finished run"):
            flexion.train(toy(1, 5), self.out)
        with self.assertRaisesRegex(flexion.FlexionError, "no such file"):
            flexion.Model(self.out / "missing")
        with flexion.Model(self.out) as other:
            self.assertEqual(other.predict([]), [])
        with self.assertRaisesRegex(flexion.FlexionError, "closed"):
            other.predict(self.dev)

    def test_workers_get_their_own_answers_and_leave_the_model_open(self):
        batches = [toy(seed, 5) for seed in range(16)]
        expected = [self.model.predict(batch) for batch in batches]
        with multiprocessing.get_context("fork").Pool(4) as pool:
            self.assertEqual(pool.map(self.model.predict, batches, chunksize=1), expected)
        if os.fork() == 0:
            self.model.close()
            os._exit(0)
        os.wait()
        self.assertEqual(self.model.predict(batches[0]), expected[0])

    def test_no_connection_is_left_to_go_idle(self):
        before = len(os.listdir("/dev/fd"))
        with flexion.Model(self.out) as model:
            loaded = len(os.listdir("/dev/fd"))
            model.predict(self.dev)
            self.assertEqual(len(os.listdir("/dev/fd")), loaded)
        self.assertEqual(len(os.listdir("/dev/fd")), before)

    def test_fields_are_read_by_name(self):
        Named = collections.namedtuple("Named", "Index tags form Lemma")
        rows = [{"tags": "V;PST", "lemma": "kala", "gloss": "fish"}, Named(0, "V;PST", math.nan, "kala")]
        self.assertEqual(self.model.predict(rows), ["kalata", "kalata"])
        with self.assertRaisesRegex(TypeError, "not lemma, msd"):
            self.model.predict([{"lemma": "kala", "msd": "V;PST"}])

    def test_a_missing_value_is_never_a_word(self):
        with self.assertRaisesRegex(flexion.FlexionError, "form is empty"):
            flexion.train([*toy(1, 5), ("kala", "V;PST", math.nan)], self.out.with_name("nan"), **SMALL)
        with self.assertRaisesRegex(flexion.FlexionError, "lemma is empty"):
            self.model.predict([(math.nan, "V;PST")])
        with self.assertRaisesRegex(TypeError, "must be a string"):
            self.model.predict([(7, "V;PST")])

    def test_files_do_for_rows(self):
        gold = self.out.with_name("gold.tsv")
        gold.write_text("kala\tV;PST\tkalata\nmala\tV;PST\tmela\n", encoding="utf-8")
        with self.assertWarnsRegex(UserWarning, "forms alone"):
            self.assertEqual(flexion.evaluate(gold, ["kalata", "malata"])["accuracy"], 50)
        self.assertEqual(flexion.evaluate(str(gold), gold)["accuracy"], 100)

    def test_a_model_with_evidence_reads_words_and_text(self):
        rows = [flexion.Row(lemma, "V;PST", lemma + "ta") for lemma in "kala mora sena tula pika bana".split()]
        with flexion.train(rows, self.out.with_name("evidence"), evidence=True, width=16, hidden=32, epochs=30) as model:
            known, unknown = model.analyze(["Morata", "kolata"])
            self.assertEqual((known[0]["lemma"], unknown), ("mora", []))
            self.assertEqual(model.analyze(["kolata"], guess=True, nbest=1)[0][0]["lemma"], "kola")
            self.assertEqual([token["lemma"] for token in model.annotate("Senata tulata")[0]], ["sena", "tula"])

    def test_a_dead_child_is_a_flexion_error(self):
        with flexion.Model(self.out) as model:
            os.kill(model._server.pid, signal.SIGKILL)
            with self.assertRaisesRegex(flexion.FlexionError, "has ended"):
                model.predict(self.dev)
