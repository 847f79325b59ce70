/** The path under which Hookline is published, such as `/hooks`; empty at a host's root. The server sets `<base>`. */
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, '');

/** The address, on this host, of one of Hookline's own paths. */
export const pathInApp = (path: string) => BASE_PATH + path;

// Opened on the server's own port, past the proxy that adds the prefix. The server takes both forms of a path.
if (!`${location.pathname}/`.startsWith(`${BASE_PATH}/`)) {
  history.replaceState(null, '', pathInApp(location.pathname) + location.search + location.hash);
}

/** Whether this page was opened at or below one of Hookline's own paths. */
export const wasOpenedAt = (path: string) => `${location.pathname}/`.startsWith(`${pathInApp(path)}/`);
