import type { JsonText } from './json-values';

/** jsonc-parser's names for syntax errors, in words. */
const CAUSES: Record<string, string> = {
  InvalidSymbol: 'this is no JSON value; strings and keys need double quotes',
  InvalidNumberFormat: 'this number is malformed',
  PropertyNameExpected: 'a key in double quotes was expected',
  ValueExpected: 'a value was expected',
  ColonExpected: 'a colon was expected',
  CommaExpected: 'a comma was expected',
  CloseBraceExpected: 'a closing } was expected',
  CloseBracketExpected: 'a closing ] was expected',
  EndOfFileExpected: 'the value should have ended before this',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'this string is not closed on its line',
  UnexpectedEndOfNumber: 'this number is incomplete',
  InvalidUnicode: 'this string has a \\u without four hex digits',
  InvalidEscapeCharacter: 'this string has a backslash that starts no escape',
  InvalidCharacter: 'this string has a tab or another control character, which must be escaped',
};

/** Names the line of the first syntax error in a value, and its cause. Node's own message gives no line. */
export function describeSyntaxError({ text, line }: JsonText): string | null {
  // Loaded here, as valid input has no need of it.
  const { parse, printParseErrorCode } = require('jsonc-parser') as typeof import('jsonc-parser');
  const errors: import('jsonc-parser').ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    // It is nested too deep for this parser, which may still have met the error first.
  }
  if (!errors[0]) return null;
  const { error, offset } = errors[0];
  const before = text.slice(0, offset).trimEnd();
  const isTrailingComma = before.endsWith(',') && /[\]}]/.test(text.charAt(offset));
  const linesBefore = (isTrailingComma ? before : text.slice(0, offset)).split('\n').length - 1;
  const cause = isTrailingComma
    ? `remove the comma before the closing ${text[offset]}`
    : (CAUSES[printParseErrorCode(error)] ?? 'this was not expected');
  return `Line ${line + linesBefore} is not JSON: ${cause}.`;
}
