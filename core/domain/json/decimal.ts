// Arithmetic on JSON's numbers by their decimal digits, where doubles would round.
import type { JsonNumber } from './exact-json';

type Numeric = number | JsonNumber;

/** The value `sign * digits * 10 ** exponent`. `digits` has no zero at either end, so a value has one such form. */
interface Decimal {
  sign: -1 | 0 | 1;
  digits: string;
  exponent: number;
}

function decimalOf(value: Numeric): Decimal {
  const text = typeof value === 'number' ? String(value) : value.text;
  const [, minus, whole, fraction = '', power = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(text)!;
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start === -1) return { sign: 0, digits: '', exponent: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return { sign: minus ? -1 : 1, digits: all.slice(start, end), exponent: Number(power) + whole!.length - end };
}

/** The same text for equal numbers, such as 1, 1.0 and 10e-1, and only for them. */
export function canonicalNumber(value: Numeric): string {
  const { sign, digits, exponent } = decimalOf(value);
  return `${sign < 0 ? '-' : ''}${digits || 0}e${exponent}`;
}

/** Negative when `a` is the smaller, zero when they are equal, and otherwise positive. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  // Rounding never reverses an order, so only a tie needs the digits.
  if (+a !== +b) return +a < +b ? -1 : 1;
  if (a === b) return 0;
  const [x, y] = [decimalOf(a), decimalOf(b)];
  if (x.sign !== y.sign) return x.sign - y.sign;
  const byMagnitude = x.digits.length + x.exponent - (y.digits.length + y.exponent);
  const byDigits = x.digits === y.digits ? 0 : x.digits < y.digits ? -1 : 1;
  return x.sign * (byMagnitude || byDigits);
}

/** `divisor` must not be zero. */
export function isMultipleOf(value: Numeric, divisor: Numeric): boolean {
  const [x, y] = [decimalOf(value), decimalOf(divisor)];
  if (x.sign === 0) return true;
  if (x.exponent < y.exponent) return false;
  // More zeros than this add no factor of 2 or 5 that the divisor could need, so 1e999999999 costs no more than 1e9.
  const zeros = Math.min(x.exponent - y.exponent, 4 * y.digits.length);
  return BigInt(x.digits + '0'.repeat(zeros)) % BigInt(y.digits) === 0n;
}
