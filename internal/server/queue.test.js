import assert from "node:assert/strict";
import { test } from "node:test";
import { readBlock } from "./page/clipboard.js";
import { Queue, allWaiting } from "./page/queue.js";

function newStore(room = Infinity) {
  const entries = new Map();
  return {
    get length() {
      return entries.size;
    },
    key: (i) => [...entries.keys()].reverse()[i] ?? null,
    getItem: (key) => entries.get(key) ?? null,
    removeItem: (key) => entries.delete(key),
    setItem(key, text) {
      if (entries.size >= room) throw new Error("full");
      entries.set(key, text);
    },
  };
}

/** A server that refuses the text "taken", and fails while it has a failure. */
function newServer() {
  const server = {
    saved: [],
    failure: undefined,
    async deliver({ edits }) {
      if (server.failure) throw server.failure;
      const texts = edits.map(({ edit }) => edit.text);
      server.saved.push(...texts.filter((text) => text !== "taken"));
      const refused = texts.flatMap((text, index) => (text === "taken" ? [{ index, reason: "changed elsewhere" }] : []));
      return { session: "s", version: server.saved.length, refused };
    },
  };
  return server;
}

const typed = (...texts) => texts.map((text) => ({ edit: { word: 0, column: 0, text, was: "" }, name: "kala", heading: "V;PST" }));
const refusal = (status) => Object.assign(new Error(`status ${status}`), { status });

test("edits wait through any failure that may pass, and keep their order", async () => {
  const server = newServer();
  const queue = new Queue("p", newStore(), server.deliver);
  const failures = [new Error("no answer"), ...[401, 403, 409, 500, 503].map(refusal)];
  for (const failure of failures) {
    server.failure = failure;
    queue.add("verbs", typed(failure.message));
    await queue.send();
    assert.equal(queue.failure, failure.message);
  }
  server.failure = undefined;
  await queue.send();
  assert.deepEqual(server.saved, failures.map(({ message }) => message));
  assert.deepEqual([queue.unsaved, queue.refused, queue.failure], [[], [], ""]);
});

test("another page of the same project sends what a closed one left", async () => {
  const [server, store] = [newServer(), newStore()];
  const closed = new Queue("p", store, server.deliver);
  ["one", "two"].forEach((text) => closed.add("verbs", typed(text)));
  await new Queue("another", store, server.deliver).send();
  assert.equal(allWaiting(store).length, 2);
  const next = new Queue("p", store, server.deliver);
  next.add("verbs", typed("three"));
  await next.send();
  assert.deepEqual([server.saved, store.length], [["one", "two", "three"], 0]);
});

test("a refused edit is listed until it is dismissed, and costs no other", async () => {
  const [server, store] = [newServer(), newStore()];
  const queue = new Queue("p", store, server.deliver);
  queue.add("verbs", typed("one", "taken", "two"));
  await queue.send();
  server.failure = refusal(400);
  queue.add("verbs", typed("bad"));
  await queue.send();
  const reloaded = new Queue("p", store, server.deliver);
  const listed = reloaded.refused.map(({ name, heading, edit, reason }) => [name, heading, edit.text, reason].join());
  assert.deepEqual(listed, ["kala,V;PST,taken,changed elsewhere", "kala,V;PST,bad,status 400"]);
  reloaded.dismiss();
  assert.deepEqual([server.saved, reloaded.refused, store.length], [["one", "two"], [], 0]);
});

test("a saved batch is shown until the server's news has it", async () => {
  const queue = new Queue("p", newStore(), newServer().deliver);
  queue.add("verbs", typed("one"));
  queue.add("verbs", typed("two"));
  await queue.send();
  queue.seen("s", 1);
  assert.equal(queue.batches.length, 1);
  queue.seen("restarted", 1);
  assert.equal(queue.batches.length, 0);
});

test("a full storage loses nothing while the page is open", async () => {
  const server = newServer();
  const queue = new Queue("p", newStore(1), server.deliver);
  queue.add("verbs", typed(...Array(4001).fill("a")));
  assert.deepEqual([queue.unsaved.length, queue.isStored], [3, false]);
  await queue.send();
  assert.equal(server.saved.length, 4001);
});

test("a pasted block keeps its cells apart", () => {
  assert.deepEqual(readBlock('"a\nb"\tc\r\nd\t\r\n'), [["a\nb", "c"], ["d", ""]]);
  assert.deepEqual(readBlock('"say ""so"""\t"ka\t"ta"\t'), [['say "so"', '"ka', '"ta"', ""]]);
  assert.deepEqual(readBlock("a\n\nb"), [["a"], [""], ["b"]]);
});
