/** What a connection is made to. */
export interface Server {
  /** A name in its ASCII form, or an IP address without brackets. */
  host: string;
  port: number;
  /** Whether the connection uses TLS. */
  secure: boolean;
  /** Set only for a server that speaks HTTP. */
  origin?: string;
}
