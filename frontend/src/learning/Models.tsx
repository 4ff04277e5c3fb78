import { useState } from "preact/hooks";
import { apiOf } from "../shared/api";
import type { PageProps } from "../shared/types";
import { Loaded, PageHeader } from "../shared/ui";
import { ChoicesForm } from "./ChoicesForm";
import { Details } from "./Details";
import { ImportModel } from "./ImportModel";
import { Charts, useHistory } from "./LearningCharts";
import { LlmCard } from "./LlmCard";
import { Retraining, useLearning } from "./RetrainCard";
import { Sources } from "./Sources";
import { TrySentence } from "./TrySentence";
import { Versions } from "./Versions";

export default function Models({ project }: PageProps) {
  const base = apiOf(project);
  const learning = useLearning(project);
  const history = useHistory(project);
  const [picked, setPicked] = useState(0);
  const [importing, setImporting] = useState(false);
  const reload = () => Promise.all([learning.reload(), history.reload()]);
  const state = learning.data;
  const shown = picked || state?.live_version;
  return (
    <>
      <PageHeader
        title="Models"
        about="Train a model on your labels, and see whose suggestions annotators get."
      >
        <button type="button" onClick={() => setImporting(true)}>
          Import a model…
        </button>
      </PageHeader>
      {importing && (
        <ImportModel project={project} onImported={reload} onClose={() => setImporting(false)} />
      )}
      <Retraining project={project} load={learning} />
      {state && (state.live || state.starter?.stage) && <TrySentence project={project} />}
      <Sources url={`${base}/sources`} />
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
                  onChange={reload}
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
      <LlmCard project={project} />
      {state && <ChoicesForm url={`${base}/learning`} state={state} onSaved={learning.reload} />}
    </>
  );
}
