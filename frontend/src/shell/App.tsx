import { useEffect, useLayoutEffect } from "preact/hooks";
import { signedOut } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { address } from "../shared/router";
import { useStore } from "../shared/store";
import type { HomeProps, Me, Project } from "../shared/types";
import { Empty, Loaded } from "../shared/ui";
import { Page } from "./Page";
import { HOME_ROUTES, mayOpen, parsePath, projectRoute } from "./routes";
import { Sidebar } from "./Sidebar";
import { SIGNED_IN_ADDRESS, SignedIn, SignInAgain, signInUrl } from "./SignInAgain";
import { Tabs } from "./Tabs";

export function App() {
  useStore(address);
  const expired = useStore(signedOut);
  const { pathname } = location;
  const place = parsePath(pathname);
  const me = useLoad<Me>("/api/me");
  const project = useLoad<Project>(place && `/api/projects/${place.slug}`);

  useEffect(() => {
    if (expired && !me.data) location.replace(signInUrl(address.value));
  }, [expired]);
  // The schema and settings may have been changed by an admin, or on the page just left.
  useLayoutEffect(() => {
    if (place && !project.loading) project.reload();
  }, [pathname]);

  if (!me.data) {
    return <main class="narrow">{!expired && <Loaded of={me}>{() => null}</Loaded>}</main>;
  }
  if (address.value === SIGNED_IN_ADDRESS) return <SignedIn />;
  const home: HomeProps = { me: me.data, reloadMe: me.reload };
  const member = me.data.projects.find((each) => each.slug === place?.slug);
  const section = place?.section || (member && member.role !== "admin" ? "work" : "");

  function content() {
    if (!place) {
      const route = HOME_ROUTES[pathname];
      return route ? <Page key={pathname} route={route} props={home} /> : <NotFound />;
    }
    const route = projectRoute(section, place.id);
    if (!route) return <NotFound />;
    if (project.data?.slug !== place.slug || (project.gone && !project.loading)) {
      return <Loaded of={{ ...project, data: undefined }}>{() => null}</Loaded>;
    }
    if (!mayOpen(route, project.data)) {
      return (
        <Empty title="This page is for the project's admins">
          <a href={`/p/${place.slug}/work`}>Go to your work</a>
        </Empty>
      );
    }
    const props = { ...home, project: project.data, reloadProject: project.reload, id: place.id };
    return <Page key={`${place.slug}/${section}/${place.id}`} route={route} props={props} />;
  }

  return (
    <div class="shell">
      <Sidebar me={me.data} slug={place?.slug} section={section} />
      <main class={projectRoute(section)?.task ? "page task" : "page"}>
        {member && (
          <Tabs
            project={project.data?.slug === member.slug ? project.data : member}
            section={section}
          />
        )}
        {expired && <SignInAgain me={me.data} />}
        {content()}
      </main>
    </div>
  );
}

function NotFound() {
  return (
    <Empty title="There is no such page">
      <a href="/">Go to your projects</a>
    </Empty>
  );
}
