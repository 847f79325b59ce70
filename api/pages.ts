import path from 'node:path';
import express from 'express';
import helmet from 'helmet';

const CONSOLE_DIR = path.join(__dirname, '..', 'console');
const REFERENCE_DIR = path.join(__dirname, '..', 'reference');

/** The first segments of the paths that the console routes in the browser. */
const CONSOLE_SECTIONS = ['endpoints', 'deliveries', 'events', 'event-types', 'alerts', 'tenants', 'keys', 'policies'];

const REFERENCE_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Hookline API reference</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="/docs/swagger-ui.css" />
  </head>
  <body>
    <main id="reference"></main>
    <script src="/docs/swagger-ui-bundle.js"></script>
    <script src="/docs/start.js"></script>
  </body>
</html>
`;

/** A file of its own, since the policy allows no inline script. The validator would send the description abroad. */
const REFERENCE_SCRIPT = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#reference', validatorUrl: null, deepLinking: true });\n`;

/**
 * Serves the console, the portal and the API's reference page. None needs a key: they hold no data, and call the API
 * as any client does. A path that is none of theirs falls through.
 *
 * @param frameAncestors The sites that may show the portal in a frame, as CSP sources. Nothing else is ever framed.
 */
export function pages({ frameAncestors }: { frameAncestors: string[] }): express.Router {
  const neverFramed = securityHeaders([]);
  const sendApplication: express.RequestHandler = (_request, response) =>
    response.sendFile('index.html', { root: CONSOLE_DIR, headers: { 'Cache-Control': 'no-cache' } });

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
  router.get('/docs', (_request, response) => response.type('html').send(REFERENCE_PAGE));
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
        imgSrc: ["'self'", 'data:'],
        connectSrc: ["'self'"],
        baseUri: ["'none'"],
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
