// Runs one scenario: an async generator of table rows. Whatever it starts is tied to this process and ends with it.
const [name, scale] = process.argv.slice(2);

const tell = (message) => new Promise((resolve) => process.send(message, resolve));

/** A count at this run's scale. */
const sized = (count, least = 10) => Math.max(Math.min(least, count), Math.round(count * scale));

async function fail(error) {
  await tell({ error: error.stack });
  process.exit(1);
}

async function run() {
  for await (const row of require(`./scenarios/${name}`)(sized)) await tell({ row });
  process.exit(0);
}

process.on('disconnect', () => process.exit(1)).on('uncaughtException', fail);
run().catch(fail);
