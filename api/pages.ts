import { readFile } from 'node:fs/promises';
import path from 'node:path';
import express from 'express';
import helmet from 'helmet';

const CONSOLE_DIR = path.join(__dirname, '..', 'console');
const REFERENCE_DIR = path.join(__dirname, '..', 'reference');

/** The first segments of the paths that the console routes in the browser. */
const CONSOLE_SECTIONS = [
  'alerts',
  'audit',
  'branding',
  'catalog',
  'deliveries',
  'endpoints',
  'event-types',
  'events',
  'keys',
  'policies',
  'recoveries',
  'search',
  'tenants',
];

const REFERENCE_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <base href="/" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Hookline API reference</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="docs/swagger-ui.css" />
  </head>
  <body>
    <main id="reference"></main>
    <script src="docs/swagger-ui-bundle.js"></script>
    <script src="docs/start.js"></script>
  </body>
</html>
`;

/** A file of its own, since the policy allows no inline script. The validator would send the description abroad. */
const REFERENCE_SCRIPT = `SwaggerUIBundle({
  url: new URL('openapi.json', document.baseURI).href,
  dom_id: '#reference',
  validatorUrl: null,
  deepLinking: true,
});
`;

export interface PageOptions {
  /** The sites that may show the portal in a frame, as CSP sources. Nothing else is ever framed. */
  frameAncestors: string[];
  /** The path under which a proxy publishes Hookline, such as `/hooks`; empty at a host's root. */
  basePath: string;
}

/**
 * Serves the console, the portal and the API's reference page. None needs a key: they hold no data, and call the API
 * as any client does. A path that is none of theirs falls through.
 */
export function pages({ frameAncestors, basePath }: PageOptions): express.Router {
  const neverFramed = securityHeaders([]);
  const base = `<base href="${basePath.replaceAll('&', '&amp;')}/" />`;
  const sendPage = (response: express.Response, html: string) =>
    void response
      .type('html')
      .set('Cache-Control', 'no-cache')
      .send(html.replace('<base href="/" />', () => base));
  const sendApplication: express.RequestHandler = async (_request, response) =>
    sendPage(response, await readFile(path.join(CONSOLE_DIR, 'index.html'), 'utf8'));

  const router = express.Router();
  router.get(['/', ...CONSOLE_SECTIONS.map((section) => `/${section}{/*rest}`)], neverFramed, sendApplication);
  router.get('/portal{/*rest}', securityHeaders(frameAncestors), sendApplication);
  router.use(
    '/assets',
    neverFramed,
    // Each asset's name holds a hash of its content.
    express.static(path.join(CONSOLE_DIR, 'assets'), { immutable: true, maxAge: '1y', redirect: false }),
  );

  router.use('/docs', neverFramed);
  router.get('/docs', (_request, response) => sendPage(response, REFERENCE_PAGE));
  router.get('/docs/start.js', (_request, response) => response.type('js').send(REFERENCE_SCRIPT));
  router.use('/docs', express.static(REFERENCE_DIR));
  return router;
}

/** Lets a page load from this origin alone. Whatever presumes https is left to the proxy that terminates it. */
function securityHeaders(frameAncestors: string[]): express.RequestHandler {
  const mayBeFramed = frameAncestors.length > 0;
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'"],
        // The operator's logo may be on another server.
        imgSrc: ["'self'", 'data:', 'https:'],
        connectSrc: ["'self'"],
        baseUri: ["'self'"],
        formAction: ["'none'"],
        frameAncestors: mayBeFramed ? frameAncestors : ["'none'"],
      },
    },
    xFrameOptions: mayBeFramed ? false : { action: 'deny' },
    strictTransportSecurity: false,
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
  });
}
