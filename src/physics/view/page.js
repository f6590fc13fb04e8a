// Draws a film in a few draw calls: one for each common geometry, and one batch for all the rest.
const element = (id) => document.getElementById(id);
const [film, [threeVersion, threeSource]] = JSON.parse(element("film").textContent);
const threeAddress = threeSource
  ? URL.createObjectURL(new Blob([threeSource], { type: "text/javascript" }))
  : `https://cdn.jsdelivr.net/npm/three@${threeVersion}/build/three.module.min.js`;
const THREE = await import(threeAddress).catch((error) => {
  element("summary").textContent = `This page needs three.js from ${threeAddress}, which could not be loaded.`;
  throw error;
});

const LEAST_INSTANCES = 32;
const [GROUND, SELECTED] = ["#b4c9a0", "#ffffff"];
const PALETTES = {
  state: { static: "#d8d2c6", awake: "#f08a24", asleep: "#4a80c8", throttled: "#d62d4c", suspended: "#9a62c9", character: "#2fa866" },
  cost: { none: "#d8d2c6", "under 30": "#f5e27a", "under 300": "#f0a030", "under 3000": "#d62d2d", more: "#5c0a2e" },
};

/** @returns {string} The entry of the palette that a body falls under. */
function classify(mode, track, [, , , state, work]) {
  if (mode === "state") return track.kind === "character" ? "character" : state;
  if (state !== "awake" && state !== "throttled") return "none";
  return Object.keys(PALETTES.cost)[1 + [30, 300, 3000].filter((limit) => work >= limit).length];
}

/** @returns {THREE.BufferGeometry} Positions and indices only: the material shades flat. */
function geometryOf(drawing) {
  const round = {
    box: () => new THREE.BoxGeometry(2, 2, 2),
    sphere: () => new THREE.SphereGeometry(1, 16, 10),
    cylinder: () => new THREE.CylinderGeometry(1, 1, 2, 16).rotateX(Math.PI / 2),
  }[drawing.type];
  if (round) return round().deleteAttribute("normal").deleteAttribute("uv");
  let { vertices, triangles } = drawing;
  if (drawing.type === "terrain") {
    const { xs, ys, heights } = drawing, width = xs.length;
    vertices = heights.map((z, i) => [xs[i % width], ys[Math.floor(i / width)], z]);
    const corners = [...heights.keys()].filter((i) => i % width < width - 1 && i + width < heights.length);
    triangles = corners.flatMap((i) => [[i, i + 1, i + width + 1], [i, i + width + 1, i + width]]);
  }
  const positions = new THREE.Float32BufferAttribute(vertices.flat(), 3);
  return new THREE.BufferGeometry().setAttribute("position", positions).setIndex(triangles.flat());
}

/** @returns {Array | undefined} The key that holds in a frame, if the body exists then. */
function keyAt(track, frame) {
  return frame <= track.last ? track.keys.findLast((key) => key[0] <= frame) : undefined;
}

const geometries = film.models.drawings.map(geometryOf);
const partsOf = (track) => film.models.list[track.model].parts;
const total = (items, size) => items.reduce((sum, item) => sum + size(item), 0);
const uses = geometries.map(() => 0);
film.tracks.forEach((track) => partsOf(track).forEach(([drawing]) => uses[drawing]++));
const material = () => new THREE.MeshLambertMaterial({ flatShading: true, side: THREE.DoubleSide });

// Drivers draw a batch's members one by one, so what is common is instanced instead.
const rare = [...uses.keys()].filter((drawing) => uses[drawing] > 0 && uses[drawing] < LEAST_INSTANCES);
const batch = new THREE.BatchedMesh(
  Math.max(1, total(rare, (drawing) => uses[drawing])),
  total(rare, (drawing) => geometries[drawing].attributes.position.count),
  total(rare, (drawing) => geometries[drawing].index.count),
  material(),
);
Object.assign(batch, { perObjectFrustumCulled: false, sortObjects: false });
const batchIds = new Map(rare.map((drawing) => [drawing, batch.addGeometry(geometries[drawing])]));
const meshOf = uses.map((count, drawing) => (count < LEAST_INSTANCES ? batch : new THREE.InstancedMesh(geometries[drawing], material(), count)));
const meshes = [...new Set(meshOf.filter((_, drawing) => uses[drawing] > 0))];
meshes.forEach((mesh) => Object.assign(mesh, { frustumCulled: false, owners: [] }));
film.tracks.forEach((track, index) => {
  track.name = film.names[index];
  track.isGround = track.kind === "static" && /^(height field|plane)/.test(film.models.list[track.model].description);
  track.instances = partsOf(track).map(([drawing]) => {
    if (meshOf[drawing] === batch) batch.addInstance(batchIds.get(drawing));
    return meshOf[drawing].owners.push(track) - 1;
  });
});

const contacts = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: "#e0106a", depthTest: false }));
contacts.frustumCulled = false;
const sun = new THREE.DirectionalLight("white", 1.9);
sun.position.set(0.5, -0.8, 1.2);
const scene = new THREE.Scene().add(...meshes, contacts, sun, new THREE.AmbientLight("white", 1.2));
scene.background = new THREE.Color("#dce6ef");
const camera = new THREE.PerspectiveCamera(45);
camera.up.set(0, 0, 1);
element("summary").textContent = "This page needs WebGL 2."; // stays if the next line throws
const renderer = new THREE.WebGLRenderer({ antialias: true });
const canvas = document.body.insertAdjacentElement("afterbegin", renderer.domElement);

const view = { frame: 0, selected: undefined, playingSince: undefined, isStale: true };
const orbit = startingOrbit();

/** Looks at the bulk of what moves, or failing that of what there is. */
function startingOrbit() {
  const moving = film.tracks.filter((track) => track.kind !== "static");
  const places = (moving.length ? moving : film.tracks).map((track) => new THREE.Vector3(...track.keys.at(-1)[1]));
  const quantile = (values, share) => values.sort((a, b) => a - b)[Math.floor(share * values.length)] ?? 0;
  const target = new THREE.Vector3(...["x", "y", "z"].map((axis) => quantile(places.map((place) => place[axis]), 0.5)));
  return { target, distance: 12 + 2 * quantile(places.map((place) => place.distanceTo(target)), 0.9), turn: -2.1, tilt: 0.5 };
}

const [pose, partPose, position, rotation, tint] = [THREE.Matrix4, THREE.Matrix4, THREE.Vector3, THREE.Quaternion, THREE.Color].map((Kind) => new Kind());
const [FULL_SIZE, NO_SIZE, WHITE] = [new THREE.Vector3(1, 1, 1), new THREE.Vector3(), new THREE.Color("white")];

/** Without a key the body is hidden, by shrinking it to nothing. */
function place(track, key, colour) {
  if (key) pose.compose(position.fromArray(key[1]), rotation.fromArray(key[2]).normalize(), FULL_SIZE);
  else pose.identity().scale(NO_SIZE);
  if (key) tint.set(colour).lerp(WHITE, track.sensor ? 0.6 : 0);
  partsOf(track).forEach(([drawing, matrix], part) => {
    const mesh = meshOf[drawing], instance = track.instances[part];
    mesh.setMatrixAt(instance, partPose.fromArray(matrix).premultiply(pose));
    mesh.setColorAt(instance, tint);
    mesh.boundingSphere = null;
    if (mesh !== batch) mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
  });
}

/** Brings the scene and the panels to the current frame. Only bodies that changed are touched. */
function show() {
  const mode = element("mode").value, palette = PALETTES[mode], counts = new Map();
  for (const track of film.tracks) {
    const key = keyAt(track, view.frame), group = key && classify(mode, track, key);
    const colour = track === view.selected ? SELECTED : track.isGround ? GROUND : palette[group];
    counts.set(group, (counts.get(group) ?? 0) + 1);
    if (track.shown && track.shown.key === key && track.shown.colour === colour) continue;
    place(track, key, colour);
    track.shown = { key, colour };
  }
  const { seconds, contacts: points } = film.frames[view.frame] ?? { seconds: 0, contacts: [] };
  const ends = points.flatMap(([at, normal]) => [...at, ...at.map((value, axis) => value - 0.15 * normal[axis])]);
  contacts.geometry.dispose();
  contacts.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(ends, 3));
  contacts.visible = element("contacts").checked;

  const groups = Object.keys(palette).filter((group) => counts.has(group));
  element("legend").replaceChildren(...groups.flatMap((group) => {
    const entry = Object.assign(document.createElement("span"), { textContent: `${group}: ${counts.get(group)}` });
    entry.style.borderColor = palette[group];
    return [entry, " "];
  }));
  element("summary").textContent = `${total(groups, (group) => counts.get(group))} bodies, ${points.length} contact points`;
  element("frame").value = view.frame;
  element("time").textContent = `${seconds.toFixed(2)} s`;
  showDetails();
  view.isStale = true;
}

function showDetails() {
  const track = view.selected, key = track && keyAt(track, view.frame);
  element("details").hidden = !key;
  if (!key) return;
  element("details").textContent = [
    track.name,
    film.models.list[track.model].description,
    [...new Set([track.kind, track.sensor ? "sensor" : track.kind, key[3]])].join(", "),
    `at <${key[1].join(", ")}>`,
    `work in a tick: ${key[4]}`,
  ].join("\n");
}

function pick(event) {
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2((2 * event.clientX) / innerWidth - 1, 1 - (2 * event.clientY) / innerHeight), camera);
  return raycaster.intersectObjects(meshes)[0];
}

function draw(now) {
  if (view.playingSince !== undefined) {
    const frame = film.frames.findLastIndex((frame) => frame.seconds <= (now - view.playingSince) / 1000);
    if (frame > view.frame) seek(frame);
    if (view.frame === film.frames.length - 1) play(false);
  }
  if (!view.isStale) return;
  view.isStale = false;
  const { target, distance, turn, tilt } = orbit;
  camera.position.set(Math.cos(turn) * Math.cos(tilt), Math.sin(turn) * Math.cos(tilt), Math.sin(tilt)).multiplyScalar(distance).add(target);
  camera.lookAt(target);
  Object.assign(camera, { aspect: innerWidth / innerHeight, near: distance / 100, far: 100 * distance + 2000 }).updateProjectionMatrix();
  renderer.render(scene, camera);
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

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  view.isStale = true;
}

let draggedPixels = 0;
canvas.onpointerdown = () => (draggedPixels = 0);
canvas.onpointermove = ({ buttons, shiftKey, movementX, movementY }) => {
  if (!buttons) return;
  draggedPixels += Math.abs(movementX) + Math.abs(movementY);
  if (buttons === 1 && !shiftKey) {
    orbit.turn -= movementX / 200;
    orbit.tilt = THREE.MathUtils.clamp(orbit.tilt + movementY / 200, -1.5, 1.5);
  } else {
    orbit.target.add(new THREE.Vector3(-movementX, movementY, 0).applyQuaternion(camera.quaternion).multiplyScalar(orbit.distance / innerHeight));
  }
  view.isStale = true;
};
canvas.onwheel = (event) => {
  event.preventDefault();
  orbit.distance = THREE.MathUtils.clamp(orbit.distance * 1.15 ** Math.sign(event.deltaY), 0.2, 20000);
  view.isStale = true;
};
canvas.onclick = (event) => {
  if (draggedPixels > 4) return;
  const hit = pick(event);
  view.selected = hit?.object.owners[hit.batchId ?? hit.instanceId];
  show();
};
canvas.ondblclick = (event) => {
  orbit.target.copy(pick(event)?.point ?? orbit.target);
  view.isStale = true;
};
canvas.oncontextmenu = (event) => event.preventDefault();
element("mode").onchange = element("contacts").onchange = show;
element("play").onclick = () => play(view.playingSince === undefined);
element("frame").oninput = (event) => {
  play(false);
  seek(Number(event.target.value));
};
onresize = resize;

document.title = element("title").textContent = film.title;
element("frame").max = film.frames.length - 1;
element("timeline").hidden = film.frames.length < 2;
resize();
show();
renderer.setAnimationLoop(draw);
