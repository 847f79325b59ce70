/** How the operator appears to its customers: in the portal, in mail and in the public catalogue. */
export interface Branding {
  name: string | null;
  /** An https or `data:` URL. */
  logo: string | null;
  accent_color: string | null;
  /** The operator's own page where a customer manages its webhooks. */
  portal_url: string | null;
  public_catalog: boolean;
}

export const NO_BRANDING: Branding = {
  name: null,
  logo: null,
  accent_color: null,
  portal_url: null,
  public_catalog: false,
};
