import { parseTarget } from '../../core/destinations/http/receiver-url';
import { routeThrough } from '../../core/destinations/network/route';
import { OwnTrouble } from '../../core/domain/delivery/own-trouble';
import type { Settings } from '../../runtime/settings/settings';
import { type Finding, ok, problem, skipped, warning } from './finding';

const RESPOND_WITHIN_MS = 5000;

/**
 * Signs in to the proxy by asking for a tunnel to the proxy itself, so that nothing else is
 * contacted. A proxy checks the login before it makes or refuses a tunnel, and either shows that it works.
 */
export async function checkProxy({ proxyUrl }: Settings): Promise<Finding> {
  if (!proxyUrl) return skipped('HOOKLINE_PROXY_URL is not set, so calls go straight to receivers.');
  const { host } = new URL(proxyUrl);
  const proxy = parseTarget(proxyUrl);
  const timeUp = AbortSignal.timeout(RESPOND_WITHIN_MS);
  try {
    (await routeThrough(proxyUrl)(proxy.host, proxy.port, timeUp)).destroy();
  } catch (error) {
    if (error instanceof OwnTrouble)
      return problem(`${error.message}.`, 'No delivery can be sent until that is mended.');
    if (timeUp.aborted) {
      return warning(
        `${host} takes connections, but did not respond to CONNECT in time.`,
        'Check that it is an HTTP proxy.',
      );
    }
  }
  return ok(`${host} responds, and does not refuse Hookline's login.`);
}
