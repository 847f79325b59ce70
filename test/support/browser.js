const axe = require('axe-core');
const { chromium } = require('playwright-core');

const PHONE = { width: 360, height: 740 };

/** Whatever a page or the browser itself asks for, no name leads off this machine. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

/** Starts Chromium. Visits are tabs of one window, since each further window costs over a second of CPU. */
async function startBrowser() {
  if (!process.env.CHROMIUM_PATH) throw new Error('Chromium is missing: put it on PATH, or name it in CHROMIUM_PATH.');
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH,
    args: [LOOPBACK_ONLY, '--disable-gpu'],
  });
  // The tests' HTTPS servers have certificates from a throw-away authority.
  const context = await browser.newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    ignoreHTTPSErrors: true,
  });
  context.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT_MS ?? 45_000));
  // Keeps the window open between visits.
  await context.newPage();

  /**
   * Opens `url` in a new tab, signed in with `key` if there is one, and runs `journey(page)`. Unless `watched` is false,
   * it then fails on any uncaught error, breach of the content security policy, or request that left its frame's origin.
   */
  async function visit(url, { key, watched = true, viewport, colorScheme, timeZone }, journey) {
    const page = await context.newPage();
    try {
      const faults = await watchForFaults(page);
      if (key) await page.addInitScript((given) => sessionStorage.setItem('hookline.key', given), key);
      if (viewport) await page.setViewportSize(viewport);
      if (colorScheme) await page.emulateMedia({ colorScheme });
      if (timeZone)
        await (await context.newCDPSession(page)).send('Emulation.setTimezoneOverride', { timezoneId: timeZone });
      await page.goto(url);
      await journey(page);
      if (watched) expect(faults).toEqual([]);
    } finally {
      await page.close();
    }
  }

  return { visit, close: () => browser.close() };
}

async function watchForFaults(page) {
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('request', (request) => {
    const leavesOrigin = () => new URL(request.url()).origin !== new URL(request.frame().url()).origin;
    if (!request.isNavigationRequest() && leavesOrigin()) faults.push(`A request to ${request.url()}`);
  });
  await page.exposeFunction('reportFault', (fault) => faults.push(fault));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI }) =>
      globalThis.reportFault(`${violatedDirective} blocked ${blockedURI}`),
    ),
  );
  return faults;
}

/** Waits until `text` can be seen within a page or a part of one. */
const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).first().click();
const field = (scope, label) => scope.getByLabel(label, { exact: true });

/** What axe finds wrong with the page as it stands, a line for each element. `rules` narrows it to those. */
async function accessibilityFaults(page, rules) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const options = { resultTypes: ['violations'], preload: false, ...(rules && { runOnly: rules }) };
  const violations = await page.evaluate(async (given) => (await globalThis.axe.run(given)).violations, options);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id}: ${html}`));
}

module.exports = { PHONE, accessibilityFaults, field, follow, press, sees, startBrowser };
