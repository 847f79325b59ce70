const INCOMPLETE_CHAIN =
  "the server's certificate chain is incomplete or ends at an unknown authority: the server must send its " +
  'intermediate certificates, or for a private CA the endpoint needs tls.ca';
const NO_COMMON_VERSION = 'the server offers neither TLS 1.2 nor TLS 1.3';
const WEAK_CERTIFICATE = "a key or signature in the server's certificate chain is too weak to trust";
const CLIENT_CERTIFICATE_REFUSED =
  "the server wants a client certificate, and has not accepted the endpoint's tls.cert";
const NOT_TLS = 'the server does not speak TLS on this port';

/** The common TLS faults in plain words, by the code that Node gives them. */
const TLS_FAULTS: Record<string, string> = {
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: INCOMPLETE_CHAIN,
  UNABLE_TO_GET_ISSUER_CERT: INCOMPLETE_CHAIN,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: INCOMPLETE_CHAIN,
  DEPTH_ZERO_SELF_SIGNED_CERT: "the server's certificate is self-signed: to trust it, give it as the endpoint's tls.ca",
  SELF_SIGNED_CERT_IN_CHAIN:
    "the server's certificate chain ends at a private CA: to trust it, give that CA as the endpoint's tls.ca",
  CERT_HAS_EXPIRED: "the server's certificate, or one in its chain, has expired and must be renewed",
  CERT_NOT_YET_VALID: "the server's certificate is not valid yet: its start date is in the future",
  CERT_REVOKED: "the server's certificate has been revoked",
  CERT_SIGNATURE_FAILURE: "the server's certificate was not signed by the issuer that it names",
  INVALID_PURPOSE: "the server's certificate, or one in its chain, was not issued for use by a TLS server",
  ERR_TLS_CERT_ALTNAME_INVALID: "the server's certificate is for another host name than the one in the URL",
  ERR_SSL_EE_KEY_TOO_SMALL: WEAK_CERTIFICATE,
  ERR_SSL_CA_MD_TOO_WEAK: WEAK_CERTIFICATE,
  ERR_SSL_DH_KEY_TOO_SMALL: "the server's key exchange is too weak to trust",

  ERR_SSL_WRONG_VERSION_NUMBER: NOT_TLS,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: NOT_TLS,
  ERR_SSL_UNSUPPORTED_PROTOCOL: NO_COMMON_VERSION,
  ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION: NO_COMMON_VERSION,
  ERR_SSL_UNSAFE_LEGACY_RENEGOTIATION_DISABLED: "the server's TLS software is too old: it lacks secure renegotiation",
  ERR_SSL_TLSV1_UNRECOGNIZED_NAME: 'the server has no certificate for the host name in the URL',
  ERR_SSL_TLSV1_ALERT_INTERNAL_ERROR:
    'the server failed during the handshake: it may have no certificate for this host',
  ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL: 'the server does not offer HTTP/1.1',
  ERR_SSL_SSLV3_ALERT_HANDSHAKE_FAILURE:
    'the server refused the handshake: it wants a client certificate, or shares no cipher with us',

  ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED:
    'the server wants a client certificate: give the endpoint tls.cert and tls.key',
  ERR_SSL_TLSV1_ALERT_UNKNOWN_CA: CLIENT_CERTIFICATE_REFUSED,
  ERR_SSL_SSLV3_ALERT_BAD_CERTIFICATE: CLIENT_CERTIFICATE_REFUSED,
  ERR_SSL_SSLV3_ALERT_CERTIFICATE_UNKNOWN: CLIENT_CERTIFICATE_REFUSED,
  ERR_SSL_SSLV3_ALERT_CERTIFICATE_EXPIRED: "the endpoint's client certificate has expired",
};

/** From version 3.2 on, OpenSSL writes `SSL/TLS_ALERT` where it wrote `SSLV3_ALERT`. */
export const tlsFaultOf = (code: string): string | undefined => TLS_FAULTS[code.replace('SSL/TLS_', 'SSLV3_')];
