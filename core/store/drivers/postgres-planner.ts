export const PLANNER_SETTINGS = [
  'jit',
  'enable_seqscan',
  'enable_bitmapscan',
  'enable_sort',
  'enable_hashjoin',
  'enable_mergejoin',
].map((name) => `${name} = off`);
