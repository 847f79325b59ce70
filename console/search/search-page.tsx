import { useQuery } from '@tanstack/react-query';
import { Link, Redirect } from 'wouter';
import { useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { Badge } from '../ui/badge';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { find, type Match } from './find';

/** What the search box found. A single match opens at once. */
export function SearchPage() {
  const { isStaff } = useCaller();
  const { q = '' } = useFilters('q').values;
  const query = useQuery({ queryKey: ['search', q], queryFn: () => (q ? find(q, isStaff) : []), gcTime: 0 });
  return (
    <Page title="Search" subtitle={<code>{q}</code>}>
      <Card flush>
        <Loaded query={query}>{(matches) => <Matches matches={matches} />}</Loaded>
      </Card>
    </Page>
  );
}

function Matches({ matches }: { matches: Match[] }) {
  if (matches.length === 1) return <Redirect to={matches[0]!.path} replace />;
  if (matches.length === 0) {
    return (
      <Empty title="No such event, delivery or endpoint">
        Nothing has this id or tag, and no endpoint has it in its description or host. Old events may no longer be kept.
      </Empty>
    );
  }
  return (
    <ul className="entries">
      {matches.map(({ kind, name, path }) => (
        <li key={path}>
          <div className="entry-title entry-text">
            <Link href={path} className="row-link clip">
              {name}
            </Link>
          </div>
          <Badge tone="neutral">{kind}</Badge>
        </li>
      ))}
    </ul>
  );
}
