import "./styles/base.css";
import "./styles/controls.css";
import "./styles/parts.css";
import "./styles/shell.css";
import { render } from "preact";
import { navigate } from "./shared/router";
import { App } from "./shell/App";
import { HOME_ROUTES, parsePath, projectRoute } from "./shell/routes";

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const plain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!(link instanceof HTMLAnchorElement) || !plain || event.defaultPrevented) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  if (link.hash && link.pathname === location.pathname) return;
  if (!HOME_ROUTES[link.pathname] && !parsePath(link.pathname)) return;
  event.preventDefault();
  navigate(link.href);
});

// Fetch the first page's script while the person and the project load. Page reports a failure.
const place = parsePath(location.pathname);
if (place) {
  projectRoute(place.section, place.id)
    ?.load()
    .catch(() => {});
}

render(<App />, document.getElementById("app") as HTMLElement);
