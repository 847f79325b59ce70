/** Strokes on a 16 by 16 grid. */
const PATHS = {
  bell: 'M4 11V7a4 4 0 0 1 8 0v4l1.2 1.3H2.8zM6.7 14.3h2.6',
  bolt: 'M9 1.8 3.2 9h4.3L7 14.2 12.8 7H8.5z',
  book: 'M3 12.5v-9A1.5 1.5 0 0 1 4.5 2H13v9H4.5a1.5 1.5 0 0 0 0 3H13M6 5.2h4',
  chart: 'M3 13.5v-5M8 13.5v-11M13 13.5V6',
  check: 'M3.2 8.5 6.5 11.7 12.8 4.7',
  clock: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 4.8V8l2.2 1.5',
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  cross: 'M4 4l8 8M12 4l-8 8',
  external: 'M9.5 2.5h4v4M13.5 2.5l-6 6M12 9.5v4H2.5V4h4',
  info: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 7.5V11M8 5.2v.1',
  key: 'M5.2 13.8a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM7.4 8.6l5.8-5.8M11.2 4.8l2 2',
  leave: 'M6 2.5H2.5v11H6M10.5 5l3 3-3 3M13.5 8H6',
  list: 'M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4h.1M2.5 8h.1M2.5 12h.1',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  people:
    'M6 7.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5zM1.5 13.5a4.5 4 0 0 1 9 0M10.8 2.7a2.5 2.5 0 0 1 0 4.6M12.5 10.1a4 4 0 0 1 2 3.4',
  plus: 'M8 3v10M3 8h10',
  retry: 'M13.2 9.5a5.4 5.4 0 1 1-1.3-5.2L13.5 6M13.5 2.5V6H10',
  search: 'M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.3 10.3l3.2 3.2',
  send: 'M14 2 2 6.5l5 2.5 2.5 5zM14 2 7 9',
  tag: 'M2.5 2.5h5l6 6-5 5-6-6zM5.3 5.3h.1',
  target: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 10a2 2 0 1 0 0-4 2 2 0 0 0 0 4z',
  warning: 'M8 2.2 1.7 13.3h12.6zM8 6.5v3M8 11.3v.1',
};

export type IconName = keyof typeof PATHS;

/** Decoration beside a word; it never carries a meaning alone. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}
