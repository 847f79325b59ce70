/** `proxy`: the egress proxy is down or refuses our credentials. `resources`: this machine is out of files, ports or memory. */
export type OwnTroubleKind = 'proxy' | 'resources';

/**
 * A call could not be made for a reason on our side, so the receiver must not be charged with it: it uses no attempt and
 * counts toward no rule. The message is in plain words, for the operator, and never holds a credential.
 */
export class OwnTrouble extends Error {
  override readonly name = 'OwnTrouble';

  constructor(
    readonly cause_kind: OwnTroubleKind,
    message: string,
  ) {
    super(message);
  }
}
