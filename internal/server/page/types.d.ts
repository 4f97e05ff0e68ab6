// What the server sends and takes. view.go, workbench.go and tables.go document the fields.

type Kind = "attested" | "guessed" | "gap" | "absent" | "unread";

type Role = "gloss" | "pos" | "property" | "id" | "variant" | "like" | "checked" | "note";

interface Cell {
  column: number;
  kind: Kind;
  text?: string;
  variants?: string[];
  confidence?: number;
  seen?: number;
  unsaved?: boolean;
}

interface Word {
  id: number;
  lemma: string;
  details?: Record<string, string>;
  cells: Cell[];
  /** A word that the server does not have yet has none. */
  paradigm?: string;
  removed?: boolean;
  /** Its removal is on its way. */
  leaving?: boolean;
  unsaved?: boolean;
}

interface View {
  version: number;
  project: string;
  name: string;
  columns: { id: number; tags: string; rare?: boolean }[];
  details: { name: string; role: Role }[];
  paradigms: Record<string, number[]>;
  words: Word[];
  typos: (Place & { expected: string })[];
  conflicts: (Edit & { file: string })[];
  attested: number;
  guessed: number;
  gaps: number;
  accuracy: number;
  column_accuracy: Record<string, number>;
  to_ask: Place[];
  tokens: number;
  has_model: boolean;
  training: boolean;
  progress: number;
  stale: number;
  problem?: string;
}

interface ServerState {
  session: string;
  folder?: string;
  view?: View;
  given?: string;
  recent?: Recent[];
  model?: string[];
  languages?: string[];
}

interface Recent {
  folder: string;
  project: string;
  name: string;
  changed: string;
  words: number;
  edits: number;
}

interface Preview extends Fields, Record<"notes" | "added" | "changed" | "removed" | "headings" | "conflicts", string[] | null> {
  view: View;
  words: number;
  options: { sheet?: string; columns?: string; literal?: boolean; skip_bad?: boolean; skip?: string[]; forms?: string[]; roles?: Record<string, string> };
  into?: string;
}

/** A file's columns or fields, and the roles that one can be given. */
interface Fields {
  fields?: { name: string; role: string; samples: string[] | null }[] | null;
  roles?: string[] | null;
}

interface Imprint {
  title?: string;
  credits?: string;
  language?: string;
  labels?: Record<string, string>;
}

interface Coverage extends Record<"tokens" | "attested" | "guessed", number> {
  proposals: Proposal[];
}

interface Proposal {
  lemma: string;
  pos: string;
  tokens: number;
  forms: { form: string; tags: string; tokens: number }[];
}

type Hit = Record<"before" | "word" | "after", string>;

/** What a cell is to hold. Without a kind, the server reads the text as it would in a file. */
interface Content {
  text: string;
  kind?: Kind;
  variants?: string[];
}

interface Place {
  word: number;
  column: number;
  detail?: string;
}

interface Edit extends Place, Content {
  was: string;
}

/** An edit, with the names that its word and its column had when it was made. */
interface Labelled {
  edit: Edit;
  name: string;
  heading: string;
}

interface Refused extends Labelled {
  reason: string;
}

/** Edits that are sent together. */
interface Batch {
  id: string;
  project: string;
  title: string;
  edits: Labelled[];
  receipt?: Receipt;
}

/** The server has saved a batch, but for the edits that it refused. */
interface Receipt {
  session: string;
  version: number;
  refused: { index: number; reason: string }[];
}

type Store = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

interface Candidate {
  form: string;
  probability: number;
}

interface Explanation {
  candidates: Candidate[];
  from?: string;
  from_tags?: string;
  like_lemma?: string;
  like_from?: string;
  like_form?: string;
  seen?: number;
  context?: string;
}
