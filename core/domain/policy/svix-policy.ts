/** Release 0.1.0 let a policy of any meaning be named `svix`. Where one is, the built-in one is stored under this name. */
const SVIX_POLICY_COPY = 'svix-built-in';

/** The name under which Svix's wire, body and schedule are found, given whether `svix` is the built-in policy. */
export const svixPolicyName = (isBuiltIn: boolean) => (isBuiltIn ? 'svix' : SVIX_POLICY_COPY);
