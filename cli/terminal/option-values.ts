// Readers for the values of options. commander prints their refusals, with the option's name.
import { InvalidArgumentError } from 'commander';
import { DURATION_HINT, durationMs } from '../../core/domain/duration';
import { parseTime, TIME_HINT } from '../../core/domain/time';
import { asBaseUrl } from '../../runtime/settings/setting-values';

function refuse(wanted: string): never {
  throw new InvalidArgumentError(`It must be ${wanted}.`);
}

export function wholeNumber(least: number, most = Infinity) {
  return (text: string): number => {
    const number = /^\s*\d+\s*$/.test(text) ? Number(text) : NaN;
    if (number >= least && number <= most) return number;
    return refuse(most === Infinity ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`);
  };
}

export function serviceUrl(text: string): string {
  try {
    return asBaseUrl(text.trim());
  } catch (error) {
    throw new InvalidArgumentError(`It ${(error as Error).message}.`);
  }
}

export function milliseconds(text: string): number {
  const ms = durationMs(text);
  return Number.isNaN(ms) ? refuse(DURATION_HINT) : ms;
}

/** A time, or how long ago, as RFC 3339. */
export function pastTime(text: string): string {
  const agoMs = durationMs(text.replace(/\bago\s*$/i, ''));
  const time = new Date(Number.isNaN(agoMs) ? parseTime(text) : Math.max(0, Date.now() - agoMs));
  return time.toJSON() ?? refuse(`how long ago, such as 2h or 7d; or ${TIME_HINT}`);
}

/** For an option that may be repeated, and may hold several items with commas. */
export function items(text: string, earlier: string[] = []): string[] {
  const given = text.split(/[\s,]+/).filter(Boolean);
  return given.length > 0 ? [...earlier, ...given] : refuse('one name or more');
}

export function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*([^:\s]+)\s*:(.*)$/s.exec(text) ?? refuse('"Name: value"');
  return { ...earlier, [name!]: value!.trim() };
}

/** An id may be pasted with spaces around it, or be a shell variable that was never set. */
export function id(text: string): string {
  return /^[\s.]*$/.test(text) ? refuse('an id') : text.trim();
}

/** A tag may hold commas and spaces, so one option gives one tag. */
export function tags(text: string, earlier: string[] = []): string[] {
  return text.trim() ? [...earlier, text.trim()] : refuse('a tag');
}

/** For a filter, where a second value would silently replace the first. */
export function oneTag(text: string, earlier?: string): string {
  return earlier === undefined ? tags(text)[0]! : refuse('given once');
}
