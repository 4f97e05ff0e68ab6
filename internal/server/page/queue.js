// Edits on their way to the server. They stay in the browser's storage until the server has them, so they
// outlast the page, and any page of the project sends them. The server makes each batch only once.

/** Keeps a request, and an entry in the storage, small. */
const MOST_EDITS = 2000;

const WAITING = "flexion waiting ";
const REFUSED = "flexion refused ";

/** These say that the request itself is wrong. After any other failure, it may work another time. */
const FINAL_STATUSES = [400, 413, 422];

/**
 * @template Entry
 * @param {Store} store
 * @param {string} prefix
 * @returns {Entry[]} In the order of their keys.
 */
function entriesOf(store, prefix) {
  const keys = Array.from({ length: store.length }, (_, i) => store.key(i) ?? "");
  const texts = keys.filter((key) => key.startsWith(prefix)).sort().map((key) => store.getItem(key));
  return texts.flatMap((text) => (text === null ? [] : [JSON.parse(text)]));
}

/**
 * Returns the batches of all projects that the server does not have yet.
 * @param {Store} store
 * @returns {Batch[]}
 */
export const allWaiting = (store) => entriesOf(store, WAITING);

export class Queue {
  #project;
  #store;
  #deliver;
  /** @type {Map<string, Batch>} By ID, those that the server's last news does not show yet. */ #batches = new Map();
  /** @type {Map<string, Refused[]>} By the ID of their batch. */ #refused = new Map();
  /** @type {Promise<void> | undefined} */ #sending;
  #lastTime = 0;
  #session = "";
  #version = 0;

  /** Why the oldest batch cannot be saved, if it cannot. */ failure = "";
  /** @type {() => void} */ onChange = () => {};

  /**
   * @param {string} project Its ID.
   * @param {Store} store
   * @param {(batch: Batch) => Promise<Receipt>} deliver
   */
  constructor(project, store, deliver) {
    this.#project = project;
    this.#store = store;
    this.#deliver = deliver;
    this.#load();
  }

  /** @returns {Batch[]} In the order in which they were made. */
  get batches() {
    return [...this.#batches.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** @returns {Batch[]} */
  get unsaved() {
    return this.batches.filter((batch) => !batch.receipt);
  }

  /** @returns {boolean} Whether all that is unsaved would outlast the page. */
  get isStored() {
    return this.unsaved.every(({ id }) => this.#store.getItem(WAITING + id) !== null);
  }

  /** @returns {Refused[]} */
  get refused() {
    return [...this.#refused.values()].flat();
  }

  /**
   * Takes in what other pages of the project have left.
   * @returns {void}
   */
  #load() {
    for (const batch of allWaiting(this.#store)) {
      if (batch.project !== this.#project || this.#batches.has(batch.id)) continue;
      this.#batches.set(batch.id, batch);
      this.#lastTime = Math.max(this.#lastTime, parseInt(batch.id));
    }
    /** @type {[string, Refused[]][]} */
    const refused = entriesOf(this.#store, `${REFUSED}${this.#project} `);
    refused.forEach(([id, edits]) => this.#refused.set(id, edits));
  }

  /**
   * With a full storage, an entry lasts as long as the page, which asks before it closes.
   * @param {string} key
   * @param {unknown} entry
   * @returns {boolean} Whether it is stored.
   */
  #keep(key, entry) {
    try {
      this.#store.setItem(key, JSON.stringify(entry));
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {string} title The project's, for a page that does not have it open.
   * @param {Labelled[]} edits
   * @returns {void}
   */
  add(title, edits) {
    for (let first = 0; first < edits.length; first += MOST_EDITS) {
      this.#lastTime = Math.max(this.#lastTime + 1, Date.now());
      const id = `${this.#lastTime}-${Math.random().toString(36).slice(2)}`;
      const batch = { id, project: this.#project, title, edits: edits.slice(first, first + MOST_EDITS) };
      this.#batches.set(id, batch);
      this.#keep(WAITING + id, batch);
    }
    this.onChange();
  }

  /**
   * Sends the batches in their order, until all are saved or one cannot be.
   * @returns {Promise<void>}
   */
  send() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = undefined));
    return this.#sending;
  }

  /** @returns {Promise<void>} */
  async #sendAll() {
    this.#load();
    for (let [batch] = this.unsaved; batch; [batch] = this.unsaved) {
      try {
        this.#record(batch, await this.#receiptFor(batch));
        this.failure = "";
      } catch (error) {
        this.failure = /** @type {Error} */ (error).message;
      }
      this.onChange();
      if (this.failure) return;
    }
  }

  /**
   * @param {Batch} batch
   * @returns {Promise<Receipt>}
   */
  async #receiptFor(batch) {
    try {
      return await this.#deliver(batch);
    } catch (error) {
      const { status, message } = /** @type {{status?: number, message: string}} */ (error);
      if (!FINAL_STATUSES.includes(status ?? 0)) throw error;
      return { session: this.#session, version: 0, refused: batch.edits.map((_, index) => ({ index, reason: message })) };
    }
  }

  /**
   * @param {Batch} batch
   * @param {Receipt} receipt
   * @returns {void}
   */
  #record(batch, receipt) {
    const refused = receipt.refused.map(({ index, reason }) => ({ ...batch.edits[index], reason }));
    let isListed = true;
    if (refused.length > 0) {
      this.#refused.set(batch.id, refused);
      isListed = this.#keep(`${REFUSED}${this.#project} ${batch.id}`, [batch.id, refused]);
    }
    if (isListed) this.#store.removeItem(WAITING + batch.id);
    batch.receipt = receipt;
    if (receipt.session === this.#session && receipt.version <= this.#version) this.#batches.delete(batch.id);
  }

  /**
   * Forgets the batches that some news of the server shows. Versions count anew in each of its sessions.
   * @param {string} session
   * @param {number} version
   * @returns {void}
   */
  seen(session, version) {
    this.#session = session;
    this.#version = version;
    for (const { id, receipt } of this.batches) {
      if (receipt && (receipt.session !== session || receipt.version <= version)) this.#batches.delete(id);
    }
  }

  /**
   * Empties the list of refused edits.
   * @returns {void}
   */
  dismiss() {
    for (const id of this.#refused.keys()) {
      this.#store.removeItem(`${REFUSED}${this.#project} ${id}`);
      this.#store.removeItem(WAITING + id);
    }
    this.#refused.clear();
    this.onChange();
  }
}
