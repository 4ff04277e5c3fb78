import { useState } from "preact/hooks";
import type { PageProps } from "../shared/types";
import { Loaded, PageHeader } from "../shared/ui";
import { ChoicesForm } from "./ChoicesForm";
import { Details } from "./Details";
import { Charts, useHistory } from "./LearningCharts";
import { Retraining, useLearning } from "./RetrainCard";
import { Versions } from "./Versions";

export default function Models({ project }: PageProps) {
  const base = `/api/projects/${project.slug}`;
  const learning = useLearning(project);
  const history = useHistory(project);
  const [picked, setPicked] = useState(0);
  const state = learning.data;
  const shown = picked || state?.live_version;
  return (
    <>
      <PageHeader
        title="Models"
        about="The live model suggests events and chooses what to label next. A new one replaces it only if it is no worse on dev."
      />
      <Retraining project={project} load={learning} />
      <Loaded of={history}>
        {(data) => (
          <>
            <div class="grid learn-columns">
              <Charts history={data} />
            </div>
            {shown && (
              <>
                <Versions
                  base={`${base}/models`}
                  models={data.models}
                  shown={shown}
                  onShow={setPicked}
                  onChange={() => Promise.all([learning.reload(), history.reload()])}
                />
                <Details
                  key={state?.live_version}
                  project={project}
                  url={`${base}/models/${shown}`}
                  withNotes={shown !== state?.live_version}
                />
              </>
            )}
          </>
        )}
      </Loaded>
      {state && <ChoicesForm url={`${base}/learning`} state={state} onSaved={learning.reload} />}
    </>
  );
}
