import type { ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { Empty } from "../shared/ui";
import type { Route } from "./routes";

/** Fetches a route's script, then draws its page. A page that fails leaves the navigation alive. */
export function Page<Props extends object>({
  route,
  props,
}: {
  route: Route<Props>;
  props: Props;
}) {
  const [loaded, setLoaded] = useState<{ default: ComponentType<Props> } | "failed">();
  const [crash] = useErrorBoundary((error) => console.error(error));
  useLayoutEffect(() => {
    document.title = `${route.title} · Scenemark`;
    route.load().then(setLoaded, () => setLoaded("failed"));
  }, []);
  if (crash || loaded === "failed") {
    return (
      <Empty title="This page could not be shown">
        <p>The connection may have dropped, or Scenemark was updated since you opened it.</p>
        <button type="button" class="primary" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
  return loaded ? <loaded.default {...props} /> : null;
}
