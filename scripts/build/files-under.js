const fs = require('node:fs');
const path = require('node:path');

/** Every file at or below the given paths, in a stable order. A path that does not exist has none. */
function filesUnder(...paths) {
  return paths.flatMap((at) => {
    const stats = fs.statSync(at, { throwIfNoEntry: false });
    if (!stats) return [];
    if (!stats.isDirectory()) return [at];
    const names = fs.readdirSync(at).toSorted();
    return filesUnder(...names.map((name) => path.join(at, name)));
  });
}

module.exports = { filesUnder };
