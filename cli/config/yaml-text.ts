// YAML, and so JSON, with each number kept as it is written.
import {
  Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  Scalar,
  visit,
} from 'yaml';
import { RawJson } from '../../client/raw-json';
import { harmless } from '../terminal/output';

export type Path = (string | number)[];

export interface Fault {
  line: number;
  message: string;
}

/** A number or a boolean without quotes. Whether it stands for text depends on its field. */
export class Unquoted {
  constructor(
    readonly source: string,
    readonly value: number | boolean,
    readonly line: number,
  ) {}
}

export interface YamlText {
  /** With an `Unquoted` for each number and boolean. Undefined if there are faults. */
  value: unknown;
  faults: Fault[];
  /** The line of what is at the path, or else of the nearest thing that would hold it. */
  lineOf(path: Path): number;
}

/** Enough for every entry of a large file to share an anchor. The library's limit stops anchors that nest to a huge size. */
const MOST_ALIASES = 100_000;

const QUOTE_STAR = 'A value that starts with * needs quotes, unless it names an anchor above it';

/** Where the library's message speaks of its own API, or leaves out the usual cause. */
const MESSAGES: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'A second YAML document starts here: join the two into one',
  BAD_ALIAS: QUOTE_STAR,
  DUPLICATE_KEY: 'This field is given twice',
  BLOCK_AS_IMPLICIT_KEY: 'The indentation is uneven here or on the next line, or a value that holds ": " lacks quotes',
  TAG_RESOLVE_FAILED: 'YAML tags are not supported, and a value that starts with ! needs quotes',
};

/** What pasting leaves in a line, which explains a syntax error there better than the parser does. */
const LEFTOVERS: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines around the content'],
  [/^\s*\/[/*]/, 'JSON has no comments, and those of YAML start with #'],
  [/\u00a0/, 'This line has a no-break space: replace it with an ordinary one'],
];

export function parseYaml(given: string): YamlText {
  const text = given.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  // The pretty errors quote the file, which may hold secrets.
  const document = parseDocument(text, { lineCounter, schema: 'core', merge: true, prettyErrors: false });
  const lineAt = (offset = 0) => Math.max(1, lineCounter.linePos(offset).line);
  // Whatever follows a syntax error is misread, so only the first is reported.
  const faults: Fault[] = [...document.errors, ...document.warnings].slice(0, 1).map(({ code, message, pos }) => {
    const line = lineAt(pos[0]);
    const source = text.split('\n')[line - 1] ?? '';
    return { line, message: LEFTOVERS.find(([pattern]) => pattern.test(source))?.[1] ?? MESSAGES[code] ?? message };
  });
  // YAML would take a bare word in JSON, such as NaN or None, for text.
  const isJson = /^\s*\{\s*"/.test(text);

  const anchors = new Set<string>();
  visit(document, {
    Node(_, node, ancestors) {
      const line = lineAt(node.range?.[0]);
      if (node.anchor) anchors.add(node.anchor);
      if (!('source' in node) || isScalar(node)) return;
      if (!anchors.has(node.source)) faults.push({ line, message: QUOTE_STAR });
      else if (ancestors.some((it) => isNode(it) && it.anchor === node.source))
        faults.push({ line, message: 'This alias is inside its own anchor' });
    },
    Pair(_, { key }) {
      if (isMap(key) || isSeq(key))
        faults.push({ line: lineAt(key.range?.[0]), message: 'A value that starts with {{ needs quotes' });
    },
    Scalar(place, node) {
      const { value, source = '', anchor, range } = node;
      if (anchor) anchors.add(anchor);
      if (isJson && node.type === Scalar.PLAIN && typeof value === 'string')
        faults.push({ line: lineAt(range?.[0]), message: 'This is not JSON: text and keys need double quotes' });
      if (typeof value !== 'number' && typeof value !== 'boolean') return;
      node.value = place === 'key' ? source : new Unquoted(source, value, lineAt(range?.[0]));
    },
  });

  function lineOf(path: Path): number {
    let node: unknown = document.contents;
    let offset = document.contents?.range?.[0];
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
      const start = pair?.key ?? (isSeq(node) ? node.items[Number(step)] : undefined);
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return lineAt(offset);
  }

  if (faults.length > 0) return { value: undefined, faults: faults.slice(0, 1), lineOf };
  try {
    return { value: document.toJS({ maxAliasCount: MOST_ALIASES }), faults, lineOf };
  } catch (error) {
    return { value: undefined, faults: [{ line: 1, message: (error as Error).message }], lineOf };
  }
}

const RAW_NUMBER = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value: unknown) => value instanceof RawJson,
  resolve: Number,
  stringify: ({ value }: Scalar) => String(value),
};

/** Text such as `no` gets quotes, for programs that read YAML 1.1. Control characters are only ever in double quotes. */
export function stringifyYaml(value: unknown): string {
  const document = new Document(value, { customTags: [RAW_NUMBER], compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      const text = typeof node.value === 'string' ? node.value.replaceAll('\n', '') : '';
      if (harmless(text) !== text) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
