// Asks each database how it would run the statements that a function makes, without running them.
const { compile, raw, Sql } = require('../../dist/core/store/sql');

async function sqlitePlans(tx, query) {
  const steps = await tx.all(new Sql((...args) => `explain query plan ${query.render(...args)}`));
  const indexes = steps.flatMap(({ detail }) => {
    if (/TEMP B-TREE FOR .*ORDER BY/.test(detail)) return 'sort';
    const index = /USING (?:COVERING )?INDEX (\w+)/.exec(detail)?.[1];
    if (index) return index.replace(/^sqlite_autoindex_(\w+)_1$/, '$1_pkey');
    return /^SCAN (?!json_each|CONSTANT|line|found|part)|AUTOMATIC/.test(detail) ? 'scan' : [];
  });
  return [indexes];
}

function indexesIn(node) {
  const own =
    node['Index Name'] ?? { 'Seq Scan': 'scan', Sort: 'sort', 'Incremental Sort': 'sort' }[node['Node Type']] ?? [];
  return [own, ...(node.Plans ?? []).flatMap(indexesIn)].flat();
}

async function postgresPlans(tx, query) {
  // These joins suit the small tables of a test, and would hide how a large one is read.
  await tx.all(raw('set local enable_hashjoin = off; set local enable_mergejoin = off'));
  const [row] = await tx.all(new Sql((...args) => `explain (format json) ${query.render(...args)}`));
  return [indexesIn(row['QUERY PLAN'][0].Plan)];
}

/** The names of the indexes that `use` walks, in order of name, with `sort` and `scan` for work that no index does. */
async function indexesUsedBy(db, use) {
  const queries = [];
  const all = async (query) => (
    queries.push(query),
    /count\(|min\(wake/.test(compile(query, 'sqlite').text) ? [{}] : []
  );
  const recorder = { all, run: all, wake() {}, update() {}, transaction: (work) => work(recorder) };
  await use(recorder);
  // For an empty list of values PostgreSQL reads nothing, whichever index it names.
  const real = queries.filter((query) => !compile(query, 'sqlite').params.includes('[]'));
  return db.snapshot(async (tx) => {
    const used = [];
    for (const query of real) used.push(await (db.dialect === 'sqlite' ? sqlitePlans : postgresPlans)(tx, query));
    return [...new Set(used.flat(2))].toSorted();
  });
}

module.exports = { indexesUsedBy };
