import type { OwnService } from '../core/destinations/network/address-guard';
import type { Settings } from './settings/settings';

function serviceAt(url: string | null, defaultPort: number): OwnService[] {
  const parsed = url && URL.canParse(url) ? new URL(url) : null;
  const port = Number(parsed?.port) || (parsed?.protocol === 'https:' ? 443 : defaultPort);
  return parsed?.hostname ? [{ host: parsed.hostname, port }] : [];
}

/** What no endpoint may be aimed at, whatever networks are allowed. */
export function ownServicesOf(
  settings: Settings,
  port: number,
  temporal: { address: string; ports: number[] },
): OwnService[] {
  return [
    { host: settings.host, port },
    ...temporal.ports.map((embeddedPort) => ({ host: '127.0.0.1', port: embeddedPort })),
    ...serviceAt(`grpc://${temporal.address}`, 7233),
    ...serviceAt(settings.temporal.uiUrl, 80),
    ...serviceAt(settings.databaseUrl, 5432),
  ];
}
