const { execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const { isIP } = require('node:net');
const os = require('node:os');
const path = require('node:path');

const CONFIG = '[req]\ndistinguished_name = name\n[name]\n';
const NEW_KEY = '-config config -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key'.split(' ');

/** Runs `openssl` commands in a folder that holds `files`, and gives the `cert` and `key` that they leave there. */
function openssl(files, ...commands) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-certificate-'));
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  try {
    for (const [name, text] of Object.entries({ config: CONFIG, ...files })) {
      fs.writeFileSync(path.join(folder, name), text);
    }
    for (const args of commands) execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
    return { cert: read('cert'), key: read('key') };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * A throw-away certificate authority. `ca` is its certificate; `server(...hosts)` and `client(name)` each issue a
 * `{ cert, key }`. All are PEM texts, good for two days. With no hosts, a server's is for 127.0.0.1 and localhost.
 */
function createAuthority() {
  const subject = `/CN=Test CA ${randomBytes(4).toString('hex')}`;
  const powers = ['-addext', 'basicConstraints=critical,CA:true', '-addext', 'keyUsage=critical,keyCertSign'];
  const root = openssl({}, ['req', '-x509', ...NEW_KEY, ...powers, '-subj', subject, '-days', '2', '-out', 'cert']);

  function issue(name, extensions) {
    const signedByRoot = ['-CA', 'ca', '-CAkey', 'ca-key', '-set_serial', `0x${randomBytes(8).toString('hex')}`];
    return openssl(
      { ca: root.cert, 'ca-key': root.key, extensions },
      ['req', '-new', ...NEW_KEY, '-subj', `/CN=${name}`, '-out', 'request'],
      ['x509', '-req', '-in', 'request', ...signedByRoot, '-extfile', 'extensions', '-days', '2', '-out', 'cert'],
    );
  }

  function server(...hosts) {
    const names = (hosts.length > 0 ? hosts : ['127.0.0.1', 'localhost']).map(
      (host) => `${isIP(host) ? 'IP' : 'DNS'}:${host}`,
    );
    return issue('Test server', `extendedKeyUsage=serverAuth\nsubjectAltName=${names.join(',')}\n`);
  }

  return { ca: root.cert, server, client: (name = 'Test client') => issue(name, 'extendedKeyUsage=clientAuth\n') };
}

module.exports = { createAuthority };
