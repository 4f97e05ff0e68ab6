// What the server sends and takes. workbench_view.go and workbench.go document the fields.

type Kind = "attested" | "guessed" | "gap" | "absent" | "unread";

interface Cell {
  column: number;
  kind: Kind;
  text?: string;
  variants?: string[];
  confidence?: number;
  unsaved?: boolean;
}

interface Word {
  number: number;
  lemma: string;
  details?: Record<string, string>;
  cells: Cell[];
  removed?: boolean;
  unsaved?: boolean;
}

interface View {
  version: number;
  name: string;
  columns: string[];
  details: string[];
  words: Word[];
  suspects: { word: number; column: number; expected: string }[];
  attested: number;
  guessed: number;
  gaps: number;
  accuracy: number;
  column_accuracy: number[];
  to_ask: [number, number][];
  has_model: boolean;
  untrained: boolean;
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
  recent?: string[];
  model?: string[];
  languages?: string[];
}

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

interface Candidate {
  form: string;
  probability: number;
}

interface Explanation {
  candidates: Candidate[];
  from?: string;
  from_tags?: string;
  like_lemma?: string;
  like_form?: string;
}

interface Reading extends Place {
  lemma: string;
  form: string;
  tags: string;
  attested: boolean;
  confidence: number;
}
