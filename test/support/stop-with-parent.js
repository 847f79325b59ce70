// Loaded into a service under test. Its standard input closes however the test's process ends.
if (require('node:worker_threads').isMainThread) {
  process.stdin.on('end', () => process.kill(process.pid, 'SIGKILL'));
  process.stdin.resume().unref();
}
