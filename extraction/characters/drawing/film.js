// The film page, drawn from `page.py`'s data. It uses no library, so that the app can bundle it
// and the offline file can hold it. Text enters the page only as text nodes.

const IN_PICTURE = 12; // characters
const FIRST_ROWS = 15;
const [WIDTH, HEIGHT, RADIUS_X, RADIUS_Y] = [1000, 560, 320, 235];

export function drawFilm(root, data, options = {}) {
  const events = eventsOf(data);
  if (!events.length) {
    root.replaceChildren(note("No event in this film has a character in it yet."));
    return;
  }
  const drawer = html("dialog", { class: "who-sentences", "aria-label": "Sentences" });
  drawer.addEventListener("click", (click) => click.target === drawer && drawer.close());
  const show = (title, shown) => showSentences(drawer, title, shown, options);
  const types = typesIn(events);
  const chosen = html(
    "select",
    {},
    html("option", {}, "All types"),
    types.map((type) => html("option", {}, type)),
  );
  const confirmed = html("input", { type: "checkbox" });
  const body = html("div", { class: "who-body" });
  const redraw = () => {
    const type = types[chosen.selectedIndex - 1];
    const kept = events.filter(
      (e) => (type ? e.type === type : !e.negated) && (!confirmed.checked || e.sentence.confirmed),
    );
    const pairs = pairsOf(kept);
    body.replaceChildren(
      section("Who acts on whom", picture(pairs, show)),
      ...(pairs.length ? [section("By event type", table(pairs, show))] : []),
      ...(kept.length ? [section("Along the film", timelines(kept, data, show))] : []),
    );
  };
  const checked = events.filter((event) => event.sentence.confirmed).length;
  const negated = events.filter((event) => event.negated).length;
  const bar = html(
    "div",
    { class: "who-bar", onchange: redraw },
    html("label", {}, "Event type", chosen),
    checked ? html("label", {}, confirmed, "Confirmed only") : [],
    html("span", {}, html("span", { class: "who-line" }), "Confirmed"),
    html("span", {}, html("span", { class: "who-line proposed" }), "Proposed"),
  );
  const summary = note(
    `${number(events.length)} of ${counted(data.events, "event")} have a character in them. `,
    checked ? `People confirmed the links of ${number(checked)}. ` : "No link is confirmed. ",
    negated ? `“All types” leaves out ${counted(negated, "negated event")}, listed by type. ` : "",
    "Choose any number or arrow to read its sentences.",
  );
  redraw();
  root.replaceChildren(html("div", { class: "who" }, bar, summary, body, drawer));
}

/** Each event with its sentence, and its place in the film from 0 to 1. */
function eventsOf(data) {
  const scenes = grouped(data.sentences, (sentence) => [sentence.scene]);
  const count = Math.max(data.scenes, 1);
  return [...scenes].flatMap(([scene, sentences]) =>
    sentences.flatMap((sentence, index) => {
      const place = (Math.max(scene - 1, 0) + (index + 0.5) / sentences.length) / count;
      return sentence.events.map((event) => ({
        ...event,
        // "Fight (attempted)" is counted apart from "Fight".
        type: event.values.length ? `${event.type} (${event.values.join(", ")})` : event.type,
        order: data.types.indexOf(event.type),
        sentence,
        place: Math.min(place, 1),
      }));
    }),
  );
}

function pairsOf(events) {
  const groups = grouped(events, (event) => event.pairs.map((pair) => JSON.stringify(pair)));
  return largestFirst(groups).map(([key, own]) => {
    const [actor, target] = JSON.parse(key);
    return { actor, target, events: own, title: `${actor} → ${target}` };
  });
}

function picture(pairs, show) {
  if (!pairs.length) return note("None of these events has one character acting on another.");
  const totals = new Map();
  for (const pair of pairs) {
    for (const name of [pair.actor, pair.target]) {
      totals.set(name, (totals.get(name) ?? 0) + pair.events.length);
    }
  }
  const names = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const nodes = new Map(
    inCircle(names.slice(0, IN_PICTURE)).map(([name, angle]) => {
      const size = 7 + 13 * Math.sqrt(totals.get(name) / totals.get(names[0]));
      const [x, y] = [RADIUS_X * Math.cos(angle), RADIUS_Y * Math.sin(angle)];
      return [name, { name, angle, size, x, y }];
    }),
  );
  const edges = pairs
    .filter((pair) => nodes.has(pair.actor) && nodes.has(pair.target))
    .map((pair) => [pair, arrow(pair, nodes, pairs[0].events.length, show)]);
  const stress = (name) => {
    for (const [pair, drawn] of edges) {
      drawn.classList.toggle("dim", Boolean(name) && name !== pair.actor && name !== pair.target);
    }
  };
  const dots = [...nodes.values()].map((node) => {
    const own = pairs.filter((pair) => pair.actor === node.name || pair.target === node.name);
    const events = [...new Set(own.flatMap((pair) => pair.events))];
    const drawn = dot(node, () => show(`${node.name} with others`, events));
    drawn.onmouseenter = drawn.onfocus = () => stress(node.name);
    drawn.onmouseleave = drawn.onblur = () => stress("");
    return drawn;
  });
  const viewBox = `${-WIDTH / 2} ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`;
  return [
    note(
      "An arrow leads from the character who acts to the one who is acted on.",
      names.length > IN_PICTURE ? ` These are the ${IN_PICTURE} busiest of ${names.length}.` : "",
    ),
    svg(
      "svg",
      { class: "who-picture", viewBox, role: "group", "aria-label": "Who acts on whom" },
      edges.map(([, drawn]) => drawn).reverse(),
      dots,
    ),
  ];
}

/** The busiest characters stand far apart, so that their arrows have room. */
function inCircle(names) {
  const seats = names.map((name, rank) => [name, (rank * 0.382) % 1]).sort((a, b) => a[1] - b[1]);
  return seats.map(([name], seat) => [name, Math.PI * (1 + (2 * seat) / seats.length)]);
}

function dot({ name, angle, size, x, y }, choose) {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  const letters = [...name];
  const label = {
    x: x + across * (size + 8),
    y: y + down * (size + 12),
    "text-anchor": Math.abs(across) < 0.2 ? "middle" : across > 0 ? "start" : "end",
  };
  return pressable(
    { class: "who-node" },
    name,
    choose,
    svg("circle", { cx: x, cy: y, r: size }),
    svg("text", label, letters.length > 17 ? `${letters.slice(0, 16).join("")}…` : name),
  );
}

/** It bends to its own left, so that A → B and B → A stay apart. */
function arrow(pair, nodes, most, show) {
  const [from, to] = [nodes.get(pair.actor), nodes.get(pair.target)];
  const bend = {
    x: (from.x + to.x) / 2 + (to.y - from.y) * 0.13,
    y: (from.y + to.y) / 2 - (to.x - from.x) * 0.13,
  };
  const count = pair.events.length;
  const width = 1 + 5 * Math.sqrt((count - 1) / Math.max(most, 10));
  const start = towards(from, bend, from.size + 2);
  const tip = towards(to, bend, to.size + 3);
  const end = towards(to, bend, to.size + 10 + width);
  const [wingX, wingY] = [(tip.y - end.y) * 0.5, (end.x - tip.x) * 0.5];
  const wings = [1, -1].map((side) => `${end.x + side * wingX},${end.y + side * wingY}`);
  const d = `M${start.x},${start.y} Q${bend.x},${bend.y} ${end.x},${end.y}`;
  const along = (axis) => 0.16 * start[axis] + 0.48 * bend[axis] + 0.36 * end[axis];
  const checked = pair.events.filter((event) => event.sentence.confirmed).length;
  return pressable(
    { class: "who-edge" },
    `${pair.title}: ${counted(count, "event")}, ${checked} confirmed`,
    () => show(pair.title, pair.events),
    svg("path", { d, class: "reach" }),
    checked < count ? svg("path", { d, class: "proposed", "stroke-width": width }) : [],
    checked ? svg("path", { d, "stroke-width": Math.max(1, (width * checked) / count) }) : [],
    svg("polygon", { points: [`${tip.x},${tip.y}`, ...wings].join(" ") }),
    svg("text", { x: along("x"), y: along("y") }, number(count)),
  );
}

function towards(from, to, distance) {
  const share = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function table(pairs, show) {
  const types = typesIn(pairs.flatMap((pair) => pair.events));
  const head = [name("Who acts"), name("On whom"), [...types, "All"].map((t) => html("th", {}, t))];
  return longTable(head, pairs, "pairs", (pair) => [
    name(pair.actor),
    name(pair.target),
    types.map((type) => {
      const own = pair.events.filter((event) => event.type === type);
      return counts(`${pair.title}, ${type}`, own, show);
    }),
    counts(pair.title, pair.events, show),
  ]);
}

function timelines(events, data, show) {
  const cast = grouped(events, (event) => event.participants.map((each) => each.character));
  const span = data.scenes > 1 ? `Scenes 1 to ${number(data.scenes)}` : "From start to end";
  const head = [
    name("Character"),
    html("th", {}, "Acts"),
    html("th", {}, "Acted on"),
    html("th", { class: "who-along" }, span),
  ];
  const row = ([character, own]) => {
    const sides = [true, false].map((acts) =>
      own.filter((e) => e.participants.some((p) => p.character === character && p.acts === acts)),
    );
    const marks = sides.map((side, below) =>
      [...grouped(side, (event) => [event.sentence.scene])].flatMap(([scene, together]) =>
        together.map((event) => {
          const place = { cx: `${100 * event.place}%`, cy: below ? 21 : 7, r: 3.5 };
          const onclick = () => show(`${character} in scene ${scene}`, together);
          const title = svg("title", {}, `Scene ${scene}, ${event.type}: ${event.sentence.text}`);
          return svg("circle", { ...place, class: stateOf(event), onclick }, title);
        }),
      ),
    );
    const axis = svg("line", { x1: 0, x2: "100%", y1: 14, y2: 14 });
    const strip = svg("svg", { class: "who-strip", "aria-hidden": "true" }, axis, marks);
    return [
      name(character),
      counts(`${character} acts`, sides[0], show),
      counts(`${character} is acted on`, sides[1], show),
      html("td", { class: "who-along" }, strip),
    ];
  };
  return [
    note("Above the line a character acts, and below it is acted on. Hollow marks are proposed."),
    longTable(head, largestFirst(cast), "characters", row),
  ];
}

function longTable(head, items, noun, cells) {
  const rows = (some) => some.map((item) => html("tr", {}, cells(item)));
  const body = html("tbody", {}, rows(items.slice(0, FIRST_ROWS)));
  const onclick = (click) => {
    for (const row of rows(items.slice(FIRST_ROWS))) body.append(row);
    click.currentTarget.remove();
  };
  const more = html("button", { type: "button", onclick }, `Show all ${items.length} ${noun}`);
  const whole = html("table", {}, html("thead", {}, html("tr", {}, head)), body);
  return [html("div", { class: "who-scroll" }, whole), items.length > FIRST_ROWS ? more : []];
}

/** A cell with one number for confirmed links, and one for proposed links. */
function counts(title, events, show) {
  const states = [...grouped(events, (event) => [stateOf(event)])].sort();
  const buttons = states.map(([state, own]) => {
    const label = `${title}: ${own.length} ${state}`;
    const onclick = () => show(title, own);
    const look = { type: "button", class: `who-count ${state}`, title: label, "aria-label": label };
    return html("button", { ...look, onclick }, number(own.length));
  });
  return html("td", {}, buttons);
}

function showSentences(drawer, title, events, { sentenceUrl }) {
  const items = events
    .toSorted((a, b) => a.place - b.place)
    .map((event) => {
      const { id, scene, heading, text, suggested } = event.sentence;
      const letters = [...text]; // offsets count code points
      const part = (start, end) => letters.slice(start, end).join("");
      const where = heading ? `Scene ${scene} · ${heading}` : `Scene ${scene}`;
      const roles = event.participants.map(
        (each) => `${each.role}: ${each.character}${each.implied ? " (implied)" : ""}`,
      );
      const facts = [event.type + (suggested ? " (suggested)" : ""), ...roles, stateOf(event)];
      const trigger = html("mark", {}, part(event.start, event.end));
      return html(
        "li",
        {},
        note(sentenceUrl ? html("a", { href: sentenceUrl(id) }, where) : where),
        html("p", {}, part(0, event.start), trigger, part(event.end)),
        note(facts.join(" · ")),
      );
    });
  const close = html("button", { type: "button", onclick: () => drawer.close() }, "Close (Esc)");
  const heading = html("h2", {}, `${title}: ${counted(events.length, "event")}`);
  drawer.replaceChildren(html("header", {}, heading, close), html("ol", {}, items));
  drawer.showModal();
  drawer.scrollTop = 0;
}

function typesIn(events) {
  const orders = new Map(events.map((event) => [event.type, event.order]));
  return [...orders.keys()].sort((a, b) => orders.get(a) - orders.get(b) || (a < b ? -1 : 1));
}

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

const largestFirst = (groups) => [...groups].sort((a, b) => b[1].length - a[1].length);
const stateOf = (event) => (event.sentence.confirmed ? "confirmed" : "proposed");
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const note = (...children) => html("p", { class: "who-note" }, children);
const name = (text) => html("th", { class: "who-name", title: text }, text);
const section = (title, children) => html("section", {}, html("h2", {}, title), children);
const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
const svg = (tag, ...rest) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function pressable(attributes, label, onclick, ...children) {
  const onkeydown = (key) => {
    if (key.key !== "Enter" && key.key !== " ") return;
    key.preventDefault();
    onclick();
  };
  const button = { ...attributes, role: "button", tabindex: 0, onclick, onkeydown };
  return svg("g", button, svg("title", {}, label), children);
}

function filled(element, attributes, ...children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[key] = value;
    else element.setAttribute(key, value);
  }
  for (const child of children.flat(Number.POSITIVE_INFINITY)) element.append(child);
  return element;
}
