// Gets Java programs from Maven Central.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findOnPath } = require('../../dist/runtime/embedded-temporal/find-on-path');
const { installFromDebian } = require('./debian');

const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';

function pomOf(artifacts) {
  const coordinates = (artifact) => {
    const [group, name, version] = artifact.split(':');
    return `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
  };
  const dependencies = artifacts.map((artifact) => `<dependency>${coordinates(artifact)}</dependency>`).join('');
  const project = `<modelVersion>4.0.0</modelVersion>${coordinates('hookline:program:1')}`;
  return `<project>${project}<dependencies>${dependencies}</dependencies></project>`;
}

/**
 * A Java program made of `artifacts`, each `group:name:version`, the first of which names it. `find()` gives the class
 * path to run it with, or null. `provide()` fetches it if it is missing, and prints `advice` if that fails.
 */
function mavenProgram({ artifacts, advice }) {
  const folder = path.join(__dirname, '../../node_modules/.cache', artifacts[0].split(':').slice(1).join('-'));
  const jars = path.join(folder, 'jars');

  function fetchJars() {
    console.error(`Fetching ${artifacts[0]} with Maven`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'pom.xml'), pomOf(artifacts));
    const args = ['--batch-mode', '--quiet', COPY_DEPENDENCIES, '-DincludeScope=runtime', '-DoutputDirectory=partial'];
    const { status } = spawnSync('mvn', args, { cwd: folder, stdio: ['ignore', process.stderr, 'inherit'] });
    if (status === 0) fs.renameSync(path.join(folder, 'partial'), jars);
  }

  const find = () => (fs.existsSync(jars) && findOnPath('java') ? path.join(jars, '*') : null);

  function provide() {
    if (!findOnPath('java')) installFromDebian('default-jre-headless');
    if (!fs.existsSync(jars) && (findOnPath('mvn') || installFromDebian('maven'))) fetchJars();
    if (!find()) console.error(advice);
  }

  return { find, provide };
}

module.exports = { mavenProgram };
