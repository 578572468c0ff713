// Paints a memory graph on a plain canvas, so that it needs no graphics card.

/** @typedef {import("./memory-atlas.js").Node} Node */
/**
 * @typedef {object} Scene
 * @property {Map<number, Node>} nodes
 * @property {import("./memory-atlas.js").Link[]} links
 * @property {import("./memory-atlas.js").Community[]} communities
 * @property {Set<number> | null} lit If there are any, the rest is dimmed.
 * @property {number[][]} trails Each is drawn as arrows from one memory to the next.
 * @property {Map<number, string>} ringed Each with a number, or else it is labelled with its text.
 * @property {boolean} dark
 */
/** @typedef {{k: number, x: number, y: number}} Camera */
/** @typedef {{node: Node, x: number, y: number, radius: number}} Mark In the canvas's CSS pixels. */
/** @typedef {CanvasRenderingContext2D} Pen */

const HUES = [255, 55, 165, 350, 298, 100, 25, 215, 135, 322, 75, 190];
const MARGIN = 28;
const MOST_LABELS = 24;
const WIDTH_FOR_A_NAME = 65;
const LONGEST_LABEL = 44;
const CLOSE_ENOUGH_TO_READ = 2;
const PLAIN = "14px Newsreader, serif";
const [BOLD, ITALIC] = ["600 15px Newsreader, serif", "italic 500 15px Newsreader, serif"];

/**
 * @param {number | null} hue A community's place in the palette.
 * @param {boolean} dark
 */
export function colourOf(hue, dark) {
  if (hue === null) return dark ? "#7782a0" : "#8d909b";
  const lap = Math.floor(hue / HUES.length);
  const light = (dark ? 0.78 : 0.58) + [0, dark ? -0.13 : 0.12, dark ? 0.09 : -0.12][lap % 3];
  return `oklch(${light} 0.135 ${HUES[hue % HUES.length] + 11 * lap})`;
}

/**
 * Where each node falls. At a zoom of 1 they all fit, and a node's area goes with its rank.
 * @param {Map<number, Node>} nodes
 * @param {Camera} camera
 * @param {{width: number, height: number}} size
 * @returns {Map<number, Mark>}
 */
export function project(nodes, camera, { width, height }) {
  const all = [...nodes.values()];
  const [[left, wide], [top, tall]] = [extent(all.map((n) => n.x)), extent(all.map((n) => n.y))];
  const room = [(width - 2 * MARGIN) / wide, (height - 2 * MARGIN) / tall];
  const scale = Math.min(...room, 5);
  // A round graph is stretched a little to fill a box that is not square.
  const [across, down] = room.map((most) => Math.min(most, 1.35 * scale));
  const usual = Math.min(0.115 * Math.sqrt((width * height) / all.length), 6) * camera.k ** 0.55;
  return new Map(
    all.map((node) => {
      const x = camera.x + camera.k * (width / 2 + across * (node.x - left - wide / 2));
      const y = camera.y + camera.k * (height / 2 + down * (node.y - top - tall / 2));
      const weight = Math.min(Math.max(Math.sqrt(node.rank * all.length), 0.6), 6);
      const radius = node.kind === "principle" ? Math.max(usual * weight, 4.5) : usual * weight;
      return [node.id, { node, x, y, radius }];
    }),
  );
}

/** @param {number[]} values */
function extent(values) {
  const least = Math.min(...values);
  return [least, Math.max(...values) - least];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Camera} camera
 */
export function paint(canvas, scene, camera) {
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  [canvas.width, canvas.height] = [size.width * devicePixelRatio, size.height * devicePixelRatio];
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { color: ink, outlineColor: paper, caretColor: accent } = getComputedStyle(canvas);
  const marks = project(scene.nodes, camera, size);
  const seen = [...marks.values()].filter(
    ({ x, y, radius }) => Math.min(x, y, size.width - x, size.height - y) > -radius,
  );
  const isLit = (/** @type {Mark} */ { node }) => scene.lit?.has(node.id) ?? true;
  const lit = seen.filter(isLit);

  paintLinks(pen, scene, marks, new Set(seen));
  pen.globalAlpha = 0.22;
  paintNodes(pen, scene, scene.lit ? seen.filter((mark) => !isLit(mark)) : [], ink);
  pen.globalAlpha = 1;
  paintNodes(pen, scene, lit, ink);
  paintTrails(pen, scene, marks, accent);

  const write = labeller(pen, size, ink, paper);
  const isClose = camera.k >= CLOSE_ENOUGH_TO_READ || marks.size <= MOST_LABELS;
  if (!scene.lit && !isClose)
    nameCommunities(scene.communities.slice(0, size.width / WIDTH_FOR_A_NAME), marks, write);
  for (const [id, number] of scene.ringed) {
    const mark = marks.get(id);
    if (mark) write(number || brief(mark.node.text), mark.x, mark.y - mark.radius - 14, BOLD);
  }
  for (const { node, x, y, radius } of isClose ? lit.slice(0, MOST_LABELS) : []) {
    if (scene.ringed.has(node.id)) continue;
    write(brief(node.text), x, y - radius - 11, node.kind === "entity" ? ITALIC : PLAIN);
  }
  return seen;
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Map<number, Mark>} marks
 * @param {Set<Mark>} seen
 */
function paintLinks(pen, { links, lit, dark }, marks, seen) {
  const usual = Math.min(Math.max(14 / Math.sqrt(seen.size + 1), 0.2), 0.55);
  /** @type {Map<string, {hue: number | null, alpha: number, path: Path2D}>} */
  const bundles = new Map();
  for (const [tail, head] of links) {
    const [from, to] = [marks.get(tail), marks.get(head)];
    if (!from || !to || !(seen.has(from) || seen.has(to))) continue;
    const { hue, community } = from.node;
    const isLit = !lit || (lit.has(tail) && lit.has(head));
    const alpha = usual * (community === to.node.community ? 1 : 0.5) * (isLit ? 1 : 0.2);
    const bundle = bundles.get(`${hue} ${alpha}`) ?? { hue, alpha, path: new Path2D() };
    bundles.set(`${hue} ${alpha}`, bundle);
    bundle.path.moveTo(from.x, from.y);
    bundle.path.lineTo(to.x, to.y);
  }
  // A line of one device pixel is many times quicker to paint than a wider one.
  pen.lineWidth = 1 / devicePixelRatio;
  for (const { hue, alpha, path } of bundles.values()) {
    Object.assign(pen, { globalAlpha: alpha, strokeStyle: colourOf(hue, dark) });
    pen.stroke(path);
  }
}

/**
 * Principles are diamonds, and go on top. What has left recall is hollow.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Mark[]} marks
 * @param {string} ink
 */
function paintNodes(pen, { dark }, marks, ink) {
  const isPrinciple = (/** @type {Mark} */ { node }) => node.kind === "principle";
  pen.lineWidth = 1.2;
  for (const mark of marks.toReversed().sort((a, b) => +isPrinciple(a) - +isPrinciple(b))) {
    const { node, x, y, radius } = mark;
    pen.fillStyle = colourOf(node.hue, dark);
    pen.beginPath();
    if (isPrinciple(mark)) {
      const tip = 1.6 * radius;
      pen.moveTo(x, y - tip);
      pen.lineTo(x + tip, y);
      pen.lineTo(x, y + tip);
      pen.lineTo(x - tip, y);
      pen.closePath();
    } else pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (!node.shelved) pen.fill();
    if (!node.shelved && !isPrinciple(mark)) continue;
    pen.strokeStyle = node.shelved ? pen.fillStyle : ink;
    pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Map<number, Mark>} marks
 * @param {string} accent
 */
function paintTrails(pen, { trails, ringed }, marks, accent) {
  Object.assign(pen, { strokeStyle: accent, lineWidth: 1.8, lineCap: "round" });
  pen.beginPath();
  for (const trail of trails) {
    const steps = trail.flatMap((id) => marks.get(id) ?? []);
    for (const [index, to] of steps.slice(1).entries()) {
      const from = steps[index];
      const angle = Math.atan2(from.y - to.y, from.x - to.x);
      /** @type {(by: number, turn?: number) => [number, number]} */
      const back = (by, turn = 0) => [
        to.x + (to.radius + 5) * Math.cos(angle) + by * Math.cos(angle + turn),
        to.y + (to.radius + 5) * Math.sin(angle) + by * Math.sin(angle + turn),
      ];
      for (const start of [back(7, 0.45), back(7, -0.45), [from.x, from.y]]) {
        pen.moveTo(start[0], start[1]);
        pen.lineTo(...back(0));
      }
    }
  }
  for (const { x, y, radius } of [...ringed.keys()].flatMap((id) => marks.get(id) ?? [])) {
    pen.moveTo(x + radius + 4, y);
    pen.arc(x, y, radius + 4, 0, 2 * Math.PI);
  }
  pen.stroke();
}

/**
 * @param {Scene["communities"]} communities
 * @param {Map<number, Mark>} marks
 * @param {ReturnType<typeof labeller>} write
 */
function nameCommunities(communities, marks, write) {
  for (const { members, name } of communities) {
    const own = members.flatMap((id) => marks.get(id) ?? []);
    const sorted = (/** @type {"x" | "y"} */ axis) =>
      own.map((mark) => mark[axis]).sort((one, other) => one - other);
    const [x, y] = [sorted("x")[own.length >> 1], sorted("y")[own.length >> 6]];
    write(brief(name), x, y - 11, ITALIC);
  }
}

/**
 * Writes a label within the canvas, unless it would cover an earlier one.
 * @param {Pen} pen
 * @param {{width: number}} size
 * @param {string} ink
 * @param {string} paper
 */
function labeller(pen, { width }, ink, paper) {
  /** @type {{x: number, y: number, half: number}[]} */
  const taken = [];
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { fillStyle: ink, strokeStyle: paper, lineWidth: 4 });
  /** @type {(text: string, x: number, y: number, font: string) => void} */
  return (text, wanted, y, font) => {
    pen.font = font;
    const half = pen.measureText(text).width / 2 + 6;
    if (wanted < 0 || wanted > width) return;
    const x = Math.min(Math.max(wanted, half), width - half);
    if (taken.some((old) => Math.abs(old.y - y) < 18 && Math.abs(old.x - x) < old.half + half))
      return;
    taken.push({ x, y, half });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  };
}

/** @param {string} text */
function brief(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join("")}…` : text;
}
