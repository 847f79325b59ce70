// The build's steps, in order. Paths are relative to the project's root. Each step loads its tool only when it runs,
// which keeps a build with nothing to do at a few milliseconds.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { filesUnder } = require('./files-under');

const PROGRAM = 'dist/cli/main.js';
const WORKFLOW_BUNDLE = 'dist/workflow-bundle.js';
const REFERENCE_FILES = [
  'swagger-ui-bundle.js',
  'swagger-ui-bundle.js.LICENSE.txt',
  'swagger-ui.css',
  'LICENSE',
  'NOTICE',
];

const isDeclaration = (file) => file.endsWith('.d.ts');
const SERVER_FOLDERS = ['workflows', 'activities', 'workers', 'api', 'core', 'runtime', 'cli', 'client'];
const serverSources = () =>
  filesUnder(...SERVER_FOLDERS).filter((file) => file.endsWith('.ts') && !isDeclaration(file));

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Runs an installed package's program, with all that it prints on standard error. */
function runTool(name, ...args) {
  execFileSync(path.join('node_modules/.bin', name), args, { stdio: ['ignore', process.stderr, process.stderr] });
}

/** Strips the types, without checking them: `npm run typecheck` does that. */
async function transpileServer() {
  const { transformFile } = require('@swc/core');
  const transpile = async (source) => {
    const target = path.join('dist', source.replace(/\.ts$/, '.js'));
    const { code, map } = await transformFile(source, {
      swcrc: false,
      sourceMaps: true,
      inlineSourcesContent: false,
      sourceFileName: path.relative(path.dirname(target), source),
      jsc: { parser: { syntax: 'typescript' }, target: 'es2023' },
      // The annotation lets Node see a CommonJS module's names, so that ESM can import them one by one.
      module: { type: 'commonjs', exportInteropAnnotation: true },
    });
    write(target, `${code}\n//# sourceMappingURL=${path.basename(target)}.map\n`);
    write(`${target}.map`, map);
    return [target, `${target}.map`];
  };
  const written = new Set((await Promise.all(serverSources().map(transpile))).flat());

  const otherOutputs = new Set(filesUnder('dist/.stamps', 'dist/console', 'dist/reference', WORKFLOW_BUNDLE));
  for (const file of filesUnder('dist')) {
    if (!written.has(file) && !otherOutputs.has(file) && !isDeclaration(file)) fs.rmSync(file);
  }
  fs.chmodSync(PROGRAM, 0o755);
}

async function bundleWorkflows() {
  const { bundleWorkflowCode, DefaultLogger } = require('@temporalio/worker');
  const workflowsPath = path.resolve('dist/workflows/index.js');
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    logger: new DefaultLogger('ERROR'),
    // These hold no state, so all workflows can share one copy, which is loaded and compiled once.
    preloadModules: [workflowsPath],
    // The worker parses the source map at every start. Lines are enough for a stack trace; paths are kept relative.
    webpackConfigHook: (config) => ({
      ...config,
      devtool: 'inline-nosources-cheap-module-source-map',
      output: { ...config.output, pathinfo: false, devtoolModuleFilenameTemplate: '[resource-path]' },
    }),
  });
  write(WORKFLOW_BUNDLE, code);
}

function declareClient() {
  for (const file of filesUnder('dist').filter(isDeclaration)) fs.rmSync(file);
  runTool('tsc', '--project', 'scripts/build/tsconfig.client.json');
}

function bundleConsole() {
  const destination = ['--outDir', path.resolve('dist/console'), '--emptyOutDir'];
  runTool('vite', 'build', '--config', 'console/vite.config.mts', '--logLevel', 'warn', ...destination);
}

function copyReferencePage() {
  fs.rmSync('dist/reference', { recursive: true, force: true });
  for (const name of REFERENCE_FILES) fs.cpSync(`node_modules/swagger-ui-dist/${name}`, `dist/reference/${name}`);
}

module.exports = {
  server: { inputs: serverSources, output: 'dist/cli', run: transpileServer },
  workflows: {
    inputs: () => filesUnder('dist/workflows', 'dist/core/domain'),
    output: WORKFLOW_BUNDLE,
    run: bundleWorkflows,
  },
  client: {
    inputs: () => filesUnder('client', 'tsconfig.json'),
    output: 'dist/client/index.d.ts',
    run: declareClient,
  },
  console: {
    inputs: () => filesUnder('console', 'client'),
    output: 'dist/console/index.html',
    run: bundleConsole,
  },
  reference: { inputs: () => [], output: 'dist/reference', run: copyReferencePage },
};
