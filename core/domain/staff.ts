/** Who may sign in through OpenID Connect. Each item is a group or a mail address. */
export interface Staff {
  admins: string[];
  viewers: string[];
}

/** Null for someone who is not listed. An address counts only if the provider has verified it. */
export function roleOf({ admins, viewers }: Staff, claims: Record<string, unknown>): 'admin' | 'viewer' | null {
  const { email, email_verified, groups } = claims;
  // Some providers, such as Cognito, give this claim as a string.
  const address = typeof email === 'string' && String(email_verified) === 'true' ? email.toLowerCase() : null;
  const isListed = (item: string) => [groups].flat().includes(item) || item.toLowerCase() === address;
  return admins.some(isListed) ? 'admin' : viewers.some(isListed) ? 'viewer' : null;
}
