// How the embedded server differs from `temporal server start-dev` as it comes, which is set up for a developer's
// experiments. The names are those of Temporal's common/dynamicconfig/constants.go; it ignores any that it lacks.

const UNLIMITED_RPS = 100_000;

const SQLITE_PRAGMAS = {
  journal_mode: 'wal',
  // A power cut may lose the last commits but cannot damage the file, and Hookline's store restarts what was lost.
  synchronous: 'normal',
  cache_size: -65_536, // In KiB when negative.
  temp_store: 'memory',
  busy_timeout: 5_000,
};

const DYNAMIC_CONFIG = {
  // Otherwise every start of a workflow reads the search attributes' definitions from the file.
  'system.forceSearchAttributesCacheRefreshOnRead': false,
  'system.enableEagerWorkflowStart': true,
  // A timer may fire this much late; the default is a second.
  'history.timerProcessorMaxTimeShift': '20ms',
  // A delivery whose workflow has ended may get its next workflow, under the same id, at once.
  'history.workflowIdReuseMinimalInterval': '0s',

  // Each of these runs 512 tasks at once by default, and a workflow's start would wait behind them all for the one file.
  'history.timerProcessorSchedulerWorkerCount': 2,
  'history.transferProcessorSchedulerWorkerCount': 4,
  'history.visibilityProcessorSchedulerWorkerCount': 1,

  // With one server and one worker, more partitions only add forwarding and polls.
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,

  // Hookline is the only client, and limits its own requests.
  'frontend.rps': UNLIMITED_RPS,
  'frontend.namespaceRPS': UNLIMITED_RPS,
  'history.rps': UNLIMITED_RPS,
  'matching.rps': UNLIMITED_RPS,
  'matching.persistenceMaxQPS': UNLIMITED_RPS,

  // The HTTP API has no sign-in either, so it must not serve a web page whose name resolves to loopback.
  'frontend.httpAllowedHosts': ['127.0.0.1:*', 'localhost:*'],

  // The server would report to Temporal's makers, to tell the UI of new releases.
  'frontend.enableServerVersionCheck': false,

  // System workers for features that Hookline does not use.
  'worker.enableScheduler': false,
  'system.enableParentClosePolicyWorker': false,
  'worker.taskQueueScannerEnabled': false,
  'worker.historyScannerEnabled': false,
};

/** Go's garbage collector runs a quarter as often, at the price of a larger heap. */
export const TUNING_ENVIRONMENT = { GOGC: '400' };

export const TUNING_ARGUMENTS = [
  ...Object.entries(SQLITE_PRAGMAS).map(([name, value]) => `--sqlite-pragma=${name}=${value}`),
  ...Object.entries(DYNAMIC_CONFIG).map(([name, value]) => `--dynamic-config-value=${name}=${JSON.stringify(value)}`),
];
