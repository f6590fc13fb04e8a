// Draws a film in a few draw calls: one for each common geometry, and one batch for all the rest.
const element = (id) => document.getElementById(id);
const [film, [threeVersion, ...embedded]] = JSON.parse(element("film").textContent);

/** @returns {Promise<string>} An address for a file of three.js, in which `three` stands for `core`. */
async function addressOf(path, source, core) {
  const address = `https://cdn.jsdelivr.net/npm/three@${threeVersion}/${path}`;
  element("summary").textContent = `This page needs three.js from ${address}, which has not loaded.`;
  source ||= await (await fetch(address)).text();
  return URL.createObjectURL(new Blob([source.replace("from 'three'", `from '${core}'`)], { type: "text/javascript" }));
}
const core = await addressOf("build/three.module.min.js", embedded[0]);
const THREE = await import(core);
const { OrbitControls } = await import(await addressOf("examples/jsm/controls/OrbitControls.js", embedded[1], core));

const LEAST_INSTANCES = 32;
const [SELECTED, CONTACT, MESH, PATH] = ["#e619e6", "#00304a", "#1fb6ff", "#0018c8"];
/** The navigation mesh and the paths are drawn this far above the floor, in metres. */
const LIFT = 0.15;
/** How much of a body shows when it is seen through. */
const GHOST_OPACITY = 0.18;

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

const contacts = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: CONTACT, depthTest: false }));
contacts.frustumCulled = false;
const cornersOf = (points) => new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points.flat(), 3));
const paths = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: PATH, depthTest: false }));
const navigation = new THREE.Group().add(paths, new THREE.Mesh(
  cornersOf(film.mesh.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
  new THREE.MeshBasicMaterial({ color: MESH, transparent: true, opacity: 0.45, depthWrite: false }),
));
Object.assign(paths, { frustumCulled: false, renderOrder: 1 }).material.transparent = true;
navigation.position.z = LIFT;
const sun = new THREE.DirectionalLight("white", 1.9);
sun.position.set(0.5, -0.8, 1.2);
// The selected body is drawn once more, over whatever it is buried in.
const highlight = Object.assign(new THREE.Group(), { matrixAutoUpdate: false });
const highlightMaterial = Object.assign(material(), { depthTest: false, transparent: true, side: THREE.FrontSide });
highlightMaterial.color.set(SELECTED);
const scene = new THREE.Scene().add(...meshes, contacts, navigation, highlight, sun, new THREE.AmbientLight("white", 1.2));
scene.background = new THREE.Color("#dce6ef");
element("summary").textContent = "This page needs WebGL 2."; // stays if the next line throws
const renderer = new THREE.WebGLRenderer({ antialias: true });
const canvas = element("stage").appendChild(renderer.domElement);

const [pose, partPose, position, rotation, tint] = [THREE.Matrix4, THREE.Matrix4, THREE.Vector3, THREE.Quaternion, THREE.Color].map((Kind) => new Kind());
const [FULL_SIZE, NO_SIZE] = [new THREE.Vector3(1, 1, 1), new THREE.Vector3()];
const poseOf = (key) => pose.compose(position.fromArray(key[1]), rotation.fromArray(key[2]).normalize(), FULL_SIZE);

/** Without a key the body is hidden, by shrinking it to nothing. Only bodies that changed are touched. */
function place(track, key, colour) {
  if (track.shown && track.shown.key === key && track.shown.colour === colour) return;
  track.shown = { key, colour };
  if (key) poseOf(key);
  else pose.identity().scale(NO_SIZE);
  if (key) tint.set(colour);
  partsOf(track).forEach(([drawing, matrix], part) => {
    const mesh = meshOf[drawing], instance = track.instances[part];
    mesh.setMatrixAt(instance, partPose.fromArray(matrix).premultiply(pose));
    mesh.setColorAt(instance, tint);
    mesh.boundingSphere = null;
    if (mesh !== batch) mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
  });
}

function placeHighlight(track) {
  highlight.clear();
  if (!track?.key || track.isGround) return;
  highlight.matrix.copy(poseOf(track.key));
  for (const [drawing, matrix] of partsOf(track)) {
    const mesh = Object.assign(new THREE.Mesh(geometries[drawing], highlightMaterial), { matrixAutoUpdate: false, renderOrder: 1 });
    mesh.matrix.fromArray(matrix);
    highlight.add(mesh);
  }
}

function placeContacts(points) {
  const ends = points.flatMap(([at, normal]) => [...at, ...at.map((value, axis) => value - 0.15 * normal[axis])]);
  contacts.geometry.dispose();
  contacts.geometry = cornersOf(ends);
}

function placePaths(lines) {
  paths.geometry.dispose();
  paths.geometry = cornersOf(lines.flatMap((line) => line.slice(1).flatMap((to, from) => [line[from], to])));
}

function seeThrough(isOn) {
  const look = { transparent: isOn, opacity: isOn ? GHOST_OPACITY : 1, depthWrite: !isOn, forceSinglePass: true, needsUpdate: true };
  meshes.forEach((mesh) => Object.assign(mesh.material, look));
}

/** @returns {THREE.Sphere} Around some bodies that exist in this frame. */
function boundsOf(tracks) {
  const all = new THREE.Box3(), part = new THREE.Box3();
  for (const track of tracks) {
    for (const [drawing, matrix] of partsOf(track)) {
      if (!geometries[drawing].boundingBox) geometries[drawing].computeBoundingBox();
      all.union(part.copy(geometries[drawing].boundingBox).applyMatrix4(partPose.fromArray(matrix).premultiply(poseOf(track.key))));
    }
  }
  return all.getBoundingSphere(new THREE.Sphere());
}
