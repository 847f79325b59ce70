// Times as date and time inputs hold them: in the reader's time zone, and no finer than a minute.

/** Which end of a period a time is. A day or a minute that is given as the end is covered whole. */
export type Edge = 'start' | 'end';

const LOCAL_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d))?$/;

/** A moment as a `datetime-local` input holds it; blank for none. */
export function editableTime(at: string | null | undefined): string {
  const date = new Date(at ?? NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The first or last instant of a local day or minute, as the API takes it. Any other text is given back as it is. */
export function instantOf(text: string, edge: Edge): string {
  const [, day, minute] = LOCAL_TIME.exec(text) ?? [];
  const time = edge === 'start' ? `${minute ?? '00:00'}:00` : `${minute ?? '23:59'}:59.999`;
  return (day && new Date(`${day}T${time}`).toJSON()) || text;
}
