/** Aborts when the process is asked to stop. The handlers stay, so that a second signal does not cut the clean-up short. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}
