/** One kind of destination, as its schema on the server describes it. */
export interface DestinationKind {
  type: string;
  title: string;
  description: string;
  fields: DestinationField[];
}

export interface DestinationField {
  name: string;
  title: string;
  /** Code in it stands between backticks. */
  description: string;
  control: 'text' | 'secret' | 'choice' | 'boolean' | 'list' | 'group';
  isRequired: boolean;
  /** A URL whose password is masked. */
  holdsPassword?: boolean;
  example?: string;
  choices?: string[];
  /** Those of a group. */
  fields?: DestinationField[];
}

/** The values of a destination, or of one of its groups, by field. */
export type DestinationValues = Record<string, unknown>;
