export interface Pattern {
  test(value: string): boolean;
  /** Ajv tells one pattern from another by this. */
  toString(): string;
}

function linear(source: string): Pattern {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (value) => compiled.matcher(value).find(), toString: () => source };
}

function backtracking(source: string): Pattern {
  // Without the flag `u`, JavaScript would read another language's escape, such as Python's \Z, as a letter.
  const withoutIdleEscapes = source.replace(/\\(.)/gs, (escape, character: string) =>
    /[ !"#%&',:;<=>@_`~-]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escape,
  );
  return new RegExp(withoutIdleEscapes, 'u');
}

/**
 * RE2 matches in linear time. What it lacks, such as a lookahead, is left to JavaScript's own engine, which the time
 * limit of a check bounds. Throws a SyntaxError for a pattern that neither can read.
 */
export function compilePattern(source: string): Pattern {
  try {
    return linear(source);
  } catch {
    return backtracking(source);
  }
}
