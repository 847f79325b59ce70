module.exports = async function globalTeardown() {
  await globalThis.sharedPostgres?.stop();
};
