import { SearchBox } from "../shared/forms";
import { navigate, useQuery } from "../shared/router";
import type { PageProps } from "../shared/types";
import { PageHeader } from "../shared/ui";
import { Concordance } from "./Concordance";
import { Inconsistent } from "./Inconsistent";
import { wordsPath } from "./parts";

export default function Words({ project }: PageProps) {
  const [query] = useQuery();
  const q = query.q?.trim();
  return (
    <>
      <PageHeader
        title="Words"
        about="See how a word is labelled everywhere, and correct many labels at once."
      >
        {q && <a href={wordsPath(project, {})}>Inconsistent words</a>}
      </PageHeader>
      <SearchBox
        value={query.q}
        hint="A trigger or an argument, in any inflection"
        onSearch={(typed) => navigate(wordsPath(project, { q: typed }), { replace: Boolean(q) })}
      />
      {q ? <Concordance key={q} project={project} /> : <Inconsistent project={project} />}
    </>
  );
}
