import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { InvitationJson, PasswordLinkJson, PeopleJson, PersonJson } from "../shared/api-types";
import { dateTime } from "../shared/format";
import { Ask } from "../shared/forms";
import { useAction, useLoad } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Head, Loaded, Notice, PageHeader } from "../shared/ui";
import "./projects.css";
import { Secret } from "./Secret";

const roleOptions = ["annotator", "adjudicator", "admin"].map((role) => (
  <option key={role}>{role}</option>
));

export default function People({ me, project, reloadMe, reloadProject }: PageProps) {
  const base = apiOf(project);
  const team = useLoad<PeopleJson>(`${base}/people`, 15_000);
  const action = useAction();
  const [role, setRole] = useState("annotator");
  const [shown, show] = useState<{ label: string; value: string } | null>(null);

  const reload = () => Promise.all([team.reload(), reloadMe(), reloadProject()]);
  const change = (work: () => Promise<unknown>) => action.run(work).then(reload);
  async function invite() {
    const { link = "" } = await api.post<InvitationJson>(`${base}/invitations`, { role });
    show({ label: "Send this link to one person. It works once, for a week.", value: link });
  }
  async function resetPassword({ id, name }: PersonJson) {
    show(null);
    const { link } = await api.post<PasswordLinkJson>(`${base}/people/${id}/password-link`);
    const label = `Send this link to ${name}, who chooses a new password there. It works once, for three days.`;
    show({ label, value: link });
  }

  return (
    <>
      <PageHeader
        title="People"
        about="Two people label each sentence and a third settles their differences, so a team needs three."
      >
        <select
          aria-label="Role of the new person"
          value={role}
          onChange={(event) => setRole(event.currentTarget.value)}
        >
          {roleOptions}
        </select>
        <button type="button" class="primary" onClick={() => change(invite)}>
          Make an invitation link
        </button>
      </PageHeader>
      {shown && <Secret {...shown} />}
      <Notice kind="error">{action.error}</Notice>
      <Loaded of={team}>
        {({ people, invitations }) => (
          <div class="card flush projects-people">
            <table class="stacks">
              <Head names={["Name", "Role"]} actions />
              <tbody>
                {people.map((person) => (
                  <tr key={person.id}>
                    <td dir="auto">
                      {person.name} {person.id === me.id && <span class="badge">you</span>}
                    </td>
                    <td>
                      <select
                        aria-label={`Role of ${person.name}`}
                        value={person.role}
                        onChange={({ currentTarget: { value } }) =>
                          change(() =>
                            api.patch(`${base}/people/${person.id}`, {
                              role: value,
                              revision: person.revision,
                            }),
                          )
                        }
                      >
                        {roleOptions}
                      </select>
                    </td>
                    <td class="num">
                      {person.id !== me.id && (
                        <button
                          type="button"
                          class="quiet small"
                          aria-label={`Reset password: ${person.name}`}
                          onClick={() => action.run(() => resetPassword(person))}
                        >
                          Reset password
                        </button>
                      )}
                      <Ask
                        label="Remove"
                        title={`Remove ${person.name} from the project?`}
                        class="quiet small"
                        act={() => api.delete(`${base}/people/${person.id}`).then(reload)}
                      >
                        <p>They lose their access to it, and their answers stay.</p>
                      </Ask>
                    </td>
                  </tr>
                ))}
                {invitations.map((invitation) => (
                  <tr key={`invitation ${invitation.id}`}>
                    <td class="muted">Invited, until {dateTime(invitation.expires_at)}</td>
                    <td>{invitation.role}</td>
                    <td class="num">
                      <button
                        type="button"
                        class="quiet small"
                        onClick={() => {
                          show(null);
                          change(() => api.delete(`${base}/invitations/${invitation.id}`));
                        }}
                      >
                        Withdraw
                      </button>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
    </>
  );
}
