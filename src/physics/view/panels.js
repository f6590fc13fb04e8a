
// The legend, the rankings, the details and the timeline.
const STATES = { static: "#d8d2c6", awake: "#f08a24", asleep: "#4a80c8", throttled: "#d62d4c", suspended: "#7a52b0", character: "#2fa866" };
const COSTS = ["#f7ec9a", "#f5b83d", "#e8641c", "#8f0d14"];
const OTHERS = { sensor: "#9fe3e0", land: "#b4c9a0" };
const MOST_RANKED = 8;
/** A click that moves further than this is a drag. */
const CLICK_PIXELS = 5;

const view = { frame: 0, selected: undefined, owner: undefined, playingSince: undefined, hidden: new Set() };
const workOf = (track) => track.key?.[4] ?? 0;
const ownerOf = (track) => (track.group ? (film.groups[track.group] ?? `group ${track.group}`) : undefined);
const number = (value) => Math.round(value).toLocaleString("en");
const make = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

/** @returns {number[]} The least work of each colour but the first. They part the costlier half, so that the worst stand out. */
function costSteps(tracks) {
  const works = tracks.map(workOf).filter(Boolean).sort((a, b) => a - b);
  const [median, most] = [works[works.length >> 1] ?? 1, works.at(-1) ?? 1];
  return [...new Set([0.25, 0.5, 0.8].map((share) => Math.ceil(median * (most / median) ** share)))].filter((step) => step > median);
}

/** @returns {[string, string]} The entry of the legend that a body falls under, and its colour. */
function classify(track, steps) {
  const other = track.isGround ? "land" : track.sensor ? "sensor" : undefined;
  if (!steps) return other ? [other, OTHERS[other]] : ((state) => [state, STATES[state]])(track.kind === "character" ? "character" : track.key[3]);
  if (!workOf(track)) return other ? [other, OTHERS[other]] : ["no work", STATES.static];
  const rank = steps.filter((step) => workOf(track) >= step).length;
  const range = rank === steps.length ? `${number(steps.at(-1) ?? 1)} or more` : `${number(steps[rank - 1] ?? 1)} to ${number(steps[rank] - 1)}`;
  return [`${range} units of work a tick`, COSTS[rank && rank + COSTS.length - 1 - steps.length]];
}

/** Brings the scene and the panels to the current frame. */
function show() {
  film.tracks.forEach((track) => (track.key = keyAt(track, view.frame)));
  const present = film.tracks.filter((track) => track.key), entries = new Map();
  const steps = element("mode").value === "cost" ? costSteps(present) : undefined;
  for (const track of film.tracks) {
    const isChosen = track === view.selected || (view.owner !== undefined && ownerOf(track) === view.owner);
    const [name, colour] = track.key ? classify(track, steps) : [];
    if (name) entries.set(colour, { name, count: (entries.get(colour)?.count ?? 0) + 1 });
    place(track, view.hidden.has(track) || (view.hidden.has(colour) && !isChosen) ? undefined : track.key, isChosen ? SELECTED : colour);
  }
  const { seconds, work, contacts: points, paths: lines } = film.frames[view.frame] ?? { seconds: 0, work: 0, contacts: [], paths: [] };
  placeContacts(points);
  placePaths(lines);
  navigation.visible = film.mesh.length + lines.length > 0 && !view.hidden.has(MESH);
  placeHighlight(view.selected);
  contacts.visible = element("contacts").checked;

  element("summary").textContent = `${present.length} bodies, ${points.length} contact points`;
  element("frame").value = view.frame;
  element("time").textContent = `${seconds.toFixed(2)} s\nwork ${number(work)}`;
  element("reveal").hidden = view.hidden.size === 0;
  showLegend(entries, contacts.visible && points.length > 0, lines.length);
  showRanks(present);
  showDetails(present);
  isStale = true;
}

function showLegend(entries, hasContacts, pathCount) {
  const entry = (colour, text, onclick, isShown = true) => {
    const button = make("button", { onclick, ariaPressed: String(isShown) }, text);
    button.style.borderColor = colour;
    return button;
  };
  const toggle = (colour) => () => {
    if (!view.hidden.delete(colour)) view.hidden.add(colour);
    show();
  };
  const colours = [...COSTS.toReversed(), ...Object.values({ ...STATES, ...OTHERS })].filter((colour) => entries.has(colour));
  element("legend").replaceChildren(
    ...colours.map((colour) => entry(colour, `${entries.get(colour).name}: ${entries.get(colour).count}`, toggle(colour), !view.hidden.has(colour))),
    ...(hasContacts ? [entry(CONTACT, "contacts, as 15 cm of their normals", () => element("contacts").click())] : []),
    ...(film.mesh.length ? [entry(MESH, `navigation mesh: ${number(film.mesh.length)} polygons`, toggle(MESH), navigation.visible)] : []),
    ...(pathCount ? [entry(PATH, `paths: ${pathCount}`, toggle(MESH), navigation.visible)] : []),
    ...(view.selected || view.owner ? [entry(SELECTED, "selected", () => select())] : []),
  );
}

/** Without a search only what costs something is listed. */
function showRanks(present) {
  const wanted = element("search").value.trim().toLowerCase();
  const list = (id, rows) => {
    const found = rows.filter(({ name, work }) => (wanted ? name.toLowerCase().includes(wanted) : work > 0)).sort((a, b) => b.work - a.work);
    const buttons = found.slice(0, MOST_RANKED).map(({ name, work, choose }) =>
      make("button", { onclick: () => (choose(), flyToSelection()), title: name }, make("span", {}, name), number(work)));
    const rest = found.length > MOST_RANKED ? `and ${found.length - MOST_RANKED} more` : found.length ? "" : wanted ? "None in this frame has that name." : "None costs anything.";
    element(id).replaceChildren(...buttons, make("small", {}, rest));
  };
  const owners = [...Map.groupBy(present.filter(ownerOf), ownerOf)];
  element("ownersHeading").hidden = element("owners").hidden = owners.length === 0;
  list("owners", owners.map(([name, tracks]) => ({ name, work: total(tracks, workOf), choose: () => select(undefined, name) })));
  list("objects", present.map((track) => ({ name: track.name, work: workOf(track), choose: () => select(track) })));
}

function selection(tracks) {
  return tracks.filter((track) => track.key && (track === view.selected || (view.owner !== undefined && ownerOf(track) === view.owner)));
}

function showDetails(present) {
  const tracks = selection(present), [track] = tracks, work = `work in a tick: ${number(total(tracks, workOf))} units`;
  element("selection").hidden = !track;
  if (!track) return;
  const lines = view.owner ? [view.owner, `${tracks.length} bodies`, work] : [
    track.name,
    film.models.list[track.model].description,
    [...new Set([track.kind, track.sensor ? "sensor" : track.kind, track.key[3]])].join(", "),
    `at <${track.key[1].join(", ")}>`,
    work,
    ...(ownerOf(track) ? [`owner: ${ownerOf(track)}`] : []),
  ];
  element("details").textContent = lines.join("\n");
}

function select(track, owner) {
  Object.assign(view, { selected: track, owner });
  view.hidden.delete(track);
  show();
  if (track || owner) element("selection").scrollIntoView({ block: "nearest" });
}

/** Of an owner's bodies, it goes to those that cost something. */
function flyToSelection() {
  const tracks = selection(film.tracks), busy = tracks.filter(workOf);
  const { center, radius } = boundsOf(busy.length ? busy : tracks);
  flyTo(center, 3 + 6 * radius);
}

function seek(frame) {
  view.frame = frame;
  show();
}

function play(isPlaying) {
  if (isPlaying && view.frame === film.frames.length - 1) seek(0);
  view.playingSince = isPlaying ? performance.now() - 1000 * film.frames[view.frame].seconds : undefined;
  element("play").textContent = isPlaying ? "Pause" : "Play";
}

function pauseAt(frame) {
  play(false);
  seek(frame);
}

function animate(now) {
  if (view.playingSince !== undefined) {
    const frame = film.frames.findLastIndex((frame) => frame.seconds <= (now - view.playingSince) / 1000);
    if (frame > view.frame) seek(frame);
    if (view.frame === film.frames.length - 1) play(false);
  }
  render();
}

const works = film.frames.map((frame) => frame.work), mostWork = works.reduce((most, work) => Math.max(most, work), 0);
element("chart").setAttribute("viewBox", `-0.5 0 ${works.length} ${mostWork || 1}`);
element("bars").setAttribute("d", works.map((work, frame) => `M${frame - 0.5} ${mostWork}v${-work}h1v${work}z`).join(""));
element("chart").onclick = ({ clientX }) => {
  const { left, width } = element("chart").getBoundingClientRect();
  pauseAt(THREE.MathUtils.clamp(Math.floor((works.length * (clientX - left)) / width), 0, works.length - 1));
};
element("worst").onclick = () => pauseAt(works.indexOf(mostWork));
element("frame").oninput = (event) => pauseAt(Number(event.target.value));
element("play").onclick = () => play(view.playingSince === undefined);

let pressed;
canvas.onpointerdown = (event) => (pressed = event);
canvas.onclick = (event) => {
  if (Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > CLICK_PIXELS) return;
  const hit = pick(event);
  select(hit?.object.owners[hit.batchId ?? hit.instanceId]);
};
canvas.ondblclick = (event) => flyTo(pick(event)?.point ?? orbit.target.clone());
onkeydown = (event) => event.key === "Escape" && select();
element("clear").onclick = () => select();
element("fly").onclick = flyToSelection;
element("hide").onclick = () => (selection(film.tracks).forEach((track) => view.hidden.add(track)), select());
element("reveal").onclick = () => (view.hidden.clear(), show());
element("reset").onclick = resetView;
element("xray").onchange = (event) => (seeThrough(event.target.checked), show());
element("mode").onchange = element("contacts").onchange = element("search").oninput = show;
element("search").onkeydown = (event) => event.key === "Enter" && document.querySelector("#objects button, #owners button")?.click();

document.title = element("title").textContent = film.title;
element("frame").max = film.frames.length - 1;
element("timeline").hidden = film.frames.length < 2;
new ResizeObserver(resize).observe(element("stage"));
resetView();
show();
renderer.setAnimationLoop(animate);
