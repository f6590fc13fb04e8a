
// Where the film is seen from.
const FLIGHT_MS = 500;
const camera = new THREE.PerspectiveCamera(45);
camera.up.set(0, 0, 1);
const orbit = Object.assign(new OrbitControls(camera, canvas), { minDistance: 0.05, maxDistance: 20000 });
let [flight, isStale] = [undefined, true];
orbit.addEventListener("change", () => (isStale = true));
orbit.addEventListener("start", () => (flight = undefined));

/** Looks at the bulk of what moves, or failing that of what there is. */
function resetView() {
  const moving = film.tracks.filter((track) => track.kind !== "static");
  const places = (moving.length ? moving : film.tracks)
    .flatMap(({ keys }) => [keys[0], keys[keys.length >> 1], keys.at(-1)].map((key) => new THREE.Vector3(...key[1])));
  const quantile = (values, share) => values.sort((a, b) => a - b)[Math.floor(share * values.length)] ?? 0;
  orbit.target.set(...["x", "y", "z"].map((axis) => quantile(places.map((place) => place[axis]), 0.5)));
  const distance = 12 + 2 * quantile(places.map((place) => place.distanceTo(orbit.target)), 0.9);
  camera.position.set(-0.44, -0.76, 0.48).setLength(distance).add(orbit.target);
  flight = undefined;
  orbit.update();
}

function flyTo(target, distance = orbit.getDistance()) {
  const position = camera.position.clone().sub(orbit.target).setLength(distance).add(target);
  flight = { start: performance.now(), from: [camera.position.clone(), orbit.target.clone()], to: [position, target] };
}

/** @returns {THREE.Intersection | undefined} What is under the pointer. */
function pick({ offsetX, offsetY }) {
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight), camera);
  return raycaster.intersectObjects(meshes)[0];
}

function render() {
  if (flight) {
    const share = THREE.MathUtils.smoothstep(performance.now() - flight.start, 0, FLIGHT_MS);
    [camera.position, orbit.target].forEach((point, which) => point.lerpVectors(flight.from[which], flight.to[which], share));
    orbit.update();
    if (share === 1) flight = undefined;
  }
  if (!isStale) return;
  isStale = false;
  const distance = orbit.getDistance(), aspect = canvas.clientWidth / canvas.clientHeight;
  Object.assign(camera, { aspect, near: distance / 100, far: 100 * distance + 2000 }).updateProjectionMatrix();
  renderer.render(scene, camera);
}

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
  isStale = true;
}
