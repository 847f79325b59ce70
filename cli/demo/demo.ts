import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Hookline } from '../../client';
import { nextSampleEvent } from './events';
import { addOutageEndpoint, playOutages } from './outage';
import { startSampleReceivers } from './receivers';
import { setUpSamples } from './setup';
import { serve, type Serving } from '../../runtime/serve';
import { readSettings } from '../../runtime/settings/settings';
import { LOOPBACK } from '../../runtime/embedded-temporal/temporal-ports';

/** Every other setting is ignored, so that a demo never touches a real database, cluster, mail server or key. */
const HEEDED_SETTINGS = [
  'HOOKLINE_HOST',
  'HOOKLINE_PORT',
  'HOOKLINE_PUBLIC_URL',
  'HOOKLINE_LOG_LEVEL',
  'HOOKLINE_TEMPORAL_PORT',
  'HOOKLINE_TEMPORAL_UI_PORT',
  'TEMPORAL_CLI_PATH',
];

/** Enough for the console to have something of each kind to show at once. */
const OPENING_EVENTS = 24;
const PAUSE_MS = { least: 200, most: 1800 };

/** Runs `hookline start` in a folder that goes when it ends, and uses it through the API as an application would. */
export async function runDemo(): Promise<void> {
  const dataDir = mkdtempSync(path.join(tmpdir(), 'hookline-demo-'));
  process.on('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  const settings = readSettings({
    HOOKLINE_LOG_LEVEL: 'error',
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => HEEDED_SETTINGS.includes(name))),
    HOOKLINE_DATA_DIR: dataDir,
    HOOKLINE_ALLOW_NETWORKS: `${LOOPBACK}/32`,
  });

  const stopping = new AbortController();
  const serving = await serve('all', settings, { showBanner: false, beforeStop: () => stopping.abort() });
  const hookline = new Hookline({ url: serving.url!, apiKey: serving.adminKey });
  try {
    const receivers = await startSampleReceivers();
    await setUpSamples(hookline, receivers);
    const outageEndpointId = await addOutageEndpoint(hookline, receivers.origin);
    await hookline.events.publishBatch(Array.from({ length: OPENING_EVENTS }, nextSampleEvent));
    const portal = await hookline.tenants.createPortalLink('acme', { expires_in: '24h' });
    console.error(greeting(serving, portal.url));
    const { signal } = stopping;
    await Promise.all([
      keepPublishing(hookline, signal),
      playOutages({ hookline, endpointId: outageEndpointId, receiver: receivers.fulfilment, signal }),
    ]);
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  }
}

async function keepPublishing(hookline: Hookline, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(randomInt(PAUSE_MS.least, PAUSE_MS.most), null, { signal });
    await hookline.events.publish(nextSampleEvent());
  }
}

const greeting = ({ url, temporalUiUrl, adminKey }: Serving, portalUrl: string) => `
Hookline's demo is running, and publishes about an event a second.

  Console        ${url}
  Admin key      ${adminKey}
  Acme's portal  ${portalUrl}
  Temporal's UI  ${temporalUiUrl}

Things to try in the console:

  - Open the endpoint "Fulfilment" now. Its receiver is down: watch its circuit open, the probes, and the catch-up.
    Its workflow in Temporal tells the same story. The outage comes again every two minutes.
  - Open a delivery that is retrying, and then its history in Temporal.
  - Open the endpoint "Old shop". It answered 410 and was disabled, but is back: resume and catch up.

Ctrl-C ends the demo and deletes its data.
`;
